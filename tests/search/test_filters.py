from datetime import timedelta
from types import SimpleNamespace
from urllib.parse import urlencode

import pytest
from django.db import connection
from django.http import QueryDict
from django.utils import timezone

from tests.support.desk import arrive, published
from triage.criteria.definition import Criterion, Option
from triage.criteria.models import CriteriaVersion
from triage.tickets.filters import TicketFilter, answer_value
from triage.tickets.models import Ticket

pytestmark = pytest.mark.django_db


def ticket_with(**fields):
    ticket = arrive()
    Ticket.objects.filter(pk=ticket.pk).update(**fields)
    return ticket.pk


def in_minutes(minutes):
    return timezone.now() + timedelta(minutes=minutes)


def answers(*values):
    return urlencode({"answer": values}, doseq=True)


def test_assignee_is_a_username_me_or_none(api, agent, teammate):
    mine, theirs, free = (ticket_with(assignee=user) for user in (agent, teammate, None))
    assert api.ids("assignee=teammate") == [theirs]
    assert api.ids("assignee=none") == [free]
    assert api.ids("assignee=me") == api.ids("assignee=nobody%00") == []
    chosen = TicketFilter(QueryDict("assignee=me"), request=SimpleNamespace(user=agent))
    assert [ticket.pk for ticket in chosen.qs] == [mine]


def test_a_tag_and_a_requester_match_however_they_are_written(api):
    ticket, _ = arrive(requester="Pat Doe <Pat@example.com>"), arrive(requester="sam@example.com")
    ticket.tags.create(name="vip")
    ticket.tags.create(name="refund")
    assert api.ids("tag=+VIP") == api.ids("requester=PAT@example.com") == [ticket.pk]


def test_due_soon_includes_overdue_and_only_open_tickets(api):
    late, soon, _ = (ticket_with(due_at=in_minutes(minutes)) for minutes in (-1, 119, 121))
    ticket_with(due_at=in_minutes(-1), status="resolved")
    assert api.ids("due=soon") == [soon, late]
    assert api.ids("due=overdue") == [late]


def test_a_snooze_that_has_run_out_is_over(api):
    asleep, woken = (ticket_with(snoozed_until=in_minutes(minutes)) for minutes in (5, -5))
    never = arrive().pk
    assert api.ids("snoozed=true") == [asleep]
    assert api.ids("snoozed=false") == [never, woken]


@pytest.mark.parametrize("limit", [None, "RARE_UP_TO", "MOST_COMBINATIONS"])
def test_answers_to_one_criterion_mean_any_and_to_several_mean_all(api, judged, monkeypatch, limit):
    if limit:
        monkeypatch.setattr(f"triage.tickets.answers.{limit}", 0)
    calm, cross = judged(frustration=0), judged(frustration=1, is_urgent=True)
    angry = judged(frustration=2, is_urgent=False)
    assert api.ids(answers("frustration:1", "frustration:2")) == [angry.pk, cross.pk]
    assert api.ids(answers("frustration:1", "frustration:2", "is_urgent:YES")) == [cross.pk]
    frustration = published()["frustration"]
    assert api.ids(answers(answer_value(frustration, frustration.options[0]))) == [calm.pk]


def test_an_answer_is_found_in_whichever_status_is_asked_for(api, judged):
    unresolved, resolved = judged(is_urgent=True), judged(is_urgent=True)
    api.patch(resolved, status="resolved")
    assert api.ids("answer=is_urgent:true") == [resolved.pk, unresolved.pk]
    assert api.ids("answer=is_urgent:true&status=resolved") == [resolved.pk]
    assert api.ids("answer=is_urgent:true&due=soon") == [unresolved.pk]


def test_no_migration_has_lost_the_index_of_answers():
    with connection.cursor() as cursor:
        indexes = connection.introspection.get_constraints(cursor, Ticket._meta.db_table)
    assert "ticket_outcomes" in indexes


def test_a_persons_answer_is_the_one_that_is_filtered(api, judged):
    ticket = judged(is_urgent=False)
    api.label(ticket, is_urgent=True)
    assert api.ids("answer=is_urgent:true") == [ticket.pk]
    assert api.ids("answer=is_urgent:false") == []


def test_keys_and_options_may_be_any_text(api):
    pairs = [("a", "b:c"), ("a:b", "c"), ("7", "12"), ("x__in", "null"), ("\"'%s.$[\\", "退 款")]
    criteria = published().model_copy(deep=True)
    criteria.items += [
        Criterion(key=key, name=key, kind="choice", options=[Option(id=option), Option(id="z")])
        for key, option in pairs
    ]
    CriteriaVersion.objects.create(number=99, definition=criteria.model_dump_json())
    for key, option in pairs:
        ticket, _ = ticket_with(outcomes={key: option}), ticket_with(outcomes={key: "z"})
        assert api.ids(answers(answer_value(criteria[key], Option(id=option)))) == [ticket]
    assert len(api.ids(answers("a:b:z"))) == 1


@pytest.mark.parametrize(
    "query",
    [
        "answer=nonsense",
        "answer=frustration:9%00",
        answers(*["is_urgent:true"] * 201),
        "due=never",
        "incident=x",
        "incident=" + "9" * 30,
        "tag=" + "x" * 51,
        "q=" + "x" * 301,
    ],
    ids=lambda query: query[:24],
)
def test_a_bad_value_is_refused_by_name(api, query):
    response = api.get(f"?{query}")
    assert response.status_code == 400
    assert response.json()["errors"][0]["field"] == query.partition("=")[0]


def test_empty_values_filter_nothing(api):
    ticket = arrive()
    assert api.ids("&".join(f"{name}=" for name in TicketFilter.base_filters)) == [ticket.pk]


def test_choosing_a_department_withdraws_a_spam_answer_from_the_filter(judged, api):
    ticket = judged()
    api.label(ticket, is_spam=True)
    api.label(ticket, department="billing")
    assert api.ids("answer=is_spam:true") == []
    assert api.ids("answer=is_spam:false") == [ticket.pk]
