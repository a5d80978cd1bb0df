import pytest

from tests.support.desk import published, signed_in
from triage.criteria.models import Draft

DEFAULTS = {"department": 0.05, "is_urgent": 0.1, "is_spam": 0.02}


def publish(admin, fields):
    client = signed_in(admin)
    client.post("/criteria/", fields)
    return client.post("/criteria/publish/", {"after": 1}, follow=True)


def test_accepted_errors_and_the_switch_are_published(admin):
    publish(admin, {"accepted:department": "2.5", "accepted:is_spam": ".7", "tighten": "no"})
    assert published().accepted_errors == DEFAULTS | {"department": 0.025, "is_spam": 0.007}
    assert not published().tighten


@pytest.mark.parametrize("typed", ["5", "", "nan", "-3"])
def test_an_untouched_or_unreadable_number_changes_nothing(admin, typed):
    signed_in(admin).post("/criteria/", {"accepted:department": typed, "tighten": ["no", "yes"]})
    assert not Draft.objects.exists()


@pytest.mark.parametrize("typed", ["0", "0.4", "51"])
def test_an_error_out_of_range_is_not_published(admin, typed):
    assert "must be from 0.5% to 50%" in publish(admin, {"accepted:department": typed}).text
    assert published().accepted_errors == DEFAULTS
