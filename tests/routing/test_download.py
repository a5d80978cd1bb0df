import pytest

from judgments import BackendUnavailable
from tests.support.desk import arrive, fresh, whereabouts
from tests.support.queue import judge_waiting
from triage.routing.queue.download import DOWNLOAD_SHARE, current_download

pytestmark = pytest.mark.django_db


def test_tickets_wait_for_the_download_whose_progress_is_on_record(local_models, client):
    def download(on_progress):
        on_progress(0.4)
        meanwhile.extend([current_download().share, client.get("/readyz").status_code])

    meanwhile, ticket = [], arrive()
    local_models.is_prepared, local_models.download = False, download
    judge_waiting()
    assert meanwhile == [0.4 * DOWNLOAD_SHARE, 503]
    assert (current_download(), client.get("/readyz").status_code) == (None, 200)
    assert whereabouts(ticket)[0] == "auto"


def test_a_failed_download_says_why_and_is_tried_again_after_a_pause(local_models, later):
    def fail(on_progress):
        raise BackendUnavailable("No network.")

    ticket = arrive()
    local_models.is_prepared, local_models.download = False, fail
    judge_waiting()
    del local_models.download
    judge_waiting()
    assert (current_download().error, whereabouts(ticket)[0]) == ("No network.", "waiting")
    later(21)
    judge_waiting()
    assert (current_download(), whereabouts(ticket)[0]) == (None, "auto")


def test_models_that_do_not_load_send_tickets_to_review_with_the_cause(local_models, caplog):
    def ask(state, questions):
        raise OSError("model.onnx is damaged")

    ticket, local_models.ask = arrive(), ask
    judge_waiting()
    assert "unexpected error (OSError)" in fresh(ticket).review_reasons[0]
    assert "model.onnx is damaged" in caplog.text
