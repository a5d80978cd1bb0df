from dataclasses import replace

import pytest

from tests.support.desk import act, arrive, signed_in
from tests.support.service import TORN
from triage.reports import census
from triage.reports.board import board_for


@pytest.fixture
def grow(monkeypatch):
    """Makes the desk count as large. Gives a list of the counts started, which the test runs."""

    def make_large():
        started = []
        monkeypatch.setattr(census, "MOST_COUNTED_LIVE", 0)
        monkeypatch.setattr(census, "_counter", census.threading.Semaphore())
        monkeypatch.setattr(
            "triage.background.in_background", lambda work, name: started.append(work)
        )
        return started

    return make_large


def test_a_stored_count_shows_each_person_what_a_live_one_does(
    judged, admin, agent, outsider, grow, later
):
    mine, snoozed = judged(is_urgent=True), judged()
    act(agent, mine, action="claim")
    act(agent, snoozed, action="snooze:week")
    judged(department=TORN), judged(department="sales"), arrive()
    later(3 * 24 * 3600)
    people = (admin, agent, outsider)
    live = [board_for(person) for person in people]
    assert (live[1].mine, live[1].snoozed, live[2].open_count) == (1, 1, 1)

    grow()
    census.take_census()
    stored = [board_for(person) for person in people]
    assert all(board.counted_at for board in stored)
    assert [replace(board, counted_at=None) for board in stored] == live


def test_looking_renews_a_large_desks_count_without_any_worker(admin, grow, later):
    arrive()
    assert "Counted at" not in signed_in(admin).get("/").text
    started = grow()
    assert board_for(admin).open_count == 1
    started.pop()()
    arrive()
    assert (board_for(admin).open_count, started) == (1, [])
    assert "Counted at" in signed_in(admin).get("/").text

    later(60)
    assert board_for(admin).open_count == board_for(admin).open_count == 1
    (renew,) = started
    renew()
    assert board_for(admin).open_count == 2


def test_an_old_count_is_never_shown(admin, grow, later):
    grow()
    census.take_census()
    arrive()
    later(census.SHOWN_FOR.total_seconds())
    board = board_for(admin)
    assert (board.open_count, board.counted_at) == (1, None)
