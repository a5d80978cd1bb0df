from collections import Counter

import pytest

from tests.support.checks import drawn, judged_about
from tests.support.desk import arrive, fresh, published, republish, retire, whereabouts
from tests.support.queue import judge_waiting
from triage.criteria.drafts import add_option
from triage.errors import Refused
from triage.learning import examples
from triage.learning.lessons import gather_lessons
from triage.learning.schedule import training_turn
from triage.routing.queue.download import current_download
from triage.routing.queue.sweeping import show_overdue
from triage.routing.training.runs import train_once

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("local_models")]

FITS = {"department_applies": "true", "is_urgent": "false", "frustration": "0"}


@pytest.fixture
def starter(monkeypatch):
    few = [
        ("quote please", FITS | {"department": "sales"}),
        ("invoice please", FITS | {"department": "billing"}),
        ("job please", FITS | {"department_applies": "false"}),
    ]
    monkeypatch.setattr(examples, "read_starter_examples", lambda: few)
    examples.add_starter_examples()


def taught():
    return Counter(key for lesson in gather_lessons(published()) for key in lesson.outcomes)


def add(text, option="sales"):
    return examples.add_example(text=text, criterion="department", option=option)


def test_every_starter_example_teaches_the_starter_criteria():
    examples.add_starter_examples()
    assert taught()["is_urgent"] == taught()["department_applies"] == 1640


def test_an_example_teaches_until_it_is_removed():
    example = add("demo please")
    train_once()
    assert whereabouts(judged_about("demo"))[1] == "sales"
    examples.remove_example(example_id=example.pk)
    train_once()
    assert whereabouts(judged_about("demo"))[1] == "billing"


def test_the_starter_examples_go_at_once_and_leave_the_admins_own(starter):
    add("demo please")
    listed = [(e.text, e.is_starter) for e in examples.examples_of("department", "sales")]
    assert listed == [("demo please", False), ("quote please", True)]
    assert examples.remove_starter_examples() == 3
    assert [e.text for e in examples.examples_of("department", "sales")] == ["demo please"]


def test_a_text_added_again_moves_to_the_new_option():
    add("demo please")
    add("Demo  please", "account")
    assert [len(examples.examples_of("department", o)) for o in ("sales", "account")] == [0, 1]


@pytest.mark.parametrize(
    ("text", "option"), [(" \0", "sales"), ("x" * 10_001, "sales"), ("Hi", "legal")]
)
def test_a_bad_example_is_refused(text, option):
    with pytest.raises(Refused):
        add(text, option)


def test_a_spot_check_cannot_become_an_example():
    with pytest.raises(Refused, match="spot check"):
        add(drawn().body)


def test_a_new_department_stops_the_starter_set_saying_what_fits(starter):
    republish(lambda draft: add_option(draft.department, name="Careers"))
    assert taught() == {"department": 2, "is_urgent": 3, "frustration": 3}


def test_a_retired_department_takes_its_examples_with_it(starter):
    retire("sales")
    assert (taught()["department"], taught()["department_applies"]) == (1, 2)


def test_rewording_silences_the_starter_examples_and_not_the_admins(starter):
    def reword(draft):
        draft["is_urgent"].instructions = "Is production down?"
        draft.department.option("sales").description = "Refunds"

    add("demo please")
    republish(reword)
    assert taught() == {"department": 1, "department_applies": 1, "frustration": 3}


def test_the_first_ticket_waits_for_the_first_fit_past_any_deadline(
    starter, local_models, later, client
):
    def embed_slowly(state):
        later(30)
        show_overdue()
        meanwhile.add((fresh(ticket).routing, client.get("/readyz").status_code))
        return embed(state)

    ticket, meanwhile = arrive("quote for 20 seats"), set()
    later(100)
    embed, local_models.embed = local_models.embed, embed_slowly
    judge_waiting()
    assert (meanwhile, current_download()) == ({("waiting", 503)}, None)
    assert whereabouts(ticket)[1] == "sales"


def test_a_second_worker_waits_for_the_first_fit_too(starter):
    ticket = arrive()
    with training_turn():
        judge_waiting()
        assert whereabouts(ticket)[0] == "waiting"


def test_tickets_are_judged_even_if_the_first_fit_fails(starter, local_models, caplog):
    ticket, local_models.learn = arrive(), lambda *_: 1 / 0
    judge_waiting()
    assert (whereabouts(ticket)[0], current_download()) == ("auto", None)
    assert "The first fit failed" in caplog.text
