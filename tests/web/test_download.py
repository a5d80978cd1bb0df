import pytest

from tests.support.desk import signed_in
from triage.routing.models import ModelDownload


@pytest.mark.parametrize(("share", "is_fitting"), [(0.4, False), (0.9, True)])
def test_the_banner_tells_the_download_from_the_first_fit(agent, share, is_fitting):
    ModelDownload.objects.create(share=share)
    banner = signed_in(agent).get("/download/").text
    assert ("Downloading" in banner, "learning" in banner) == (not is_fitting, is_fitting)
