"""Walks the whole URL configuration, so that a new page is covered without being listed."""

import re

import pytest
from django.contrib.admindocs.views import simplify_regex
from django.urls import URLResolver, get_resolver

from tests.support.desk import Api, act, fresh, post_from, signed_in

SECRET = "zqxsecret"
PUBLIC = ("/sign-in/", "/setup/", "/join/", "/reset/", "/healthz", "/readyz")
PUBLIC += ("/api/v1/schema/", "/api/v1/docs/")
FOR_KEYS = ("/api/", "/v1/", "/metrics")
FOR_ADMINS = ("/criteria/", "/examples/", "/welcome/", "/samples/", "/admin/")
FOR_ADMINS += ("/quality/budget/", "/quality/dismiss/", "/import/", "/status/", "/metrics")


def routes(patterns, prefix=""):
    for each in patterns:
        route = prefix + simplify_regex(str(each.pattern)).lstrip("/")
        yield from routes(each.url_patterns, route) if isinstance(each, URLResolver) else [route]


def addresses(ticket):
    """Every parameter is given the ticket's id, and so is every field that could name one."""
    found = {re.sub("<[^>]+>", str(ticket.pk), r) for r in routes(get_resolver().url_patterns)}
    assert len(found) > 70
    return sorted(f"/{route}" for route in found - {"sign-out/"})


def requests(client, address, ticket, **options):
    form = {"ticket": ticket.pk, "action": "status:resolved", "verdict": "spam", "text": "Hello"}
    return [client.get(address, form, **options), client.post(address, form, **options)]


@pytest.fixture
def ticket(judged, agent):
    ticket = judged(f"Body {SECRET}", subject=f"Subject {SECRET}")
    act(agent, ticket, action="tag", text=SECRET)
    post_from("/tickets/", agent, f"/tickets/{ticket.pk}/note/", {"text": SECRET})
    assert SECRET in signed_in(agent).get(f"/tickets/?ticket={ticket.pk}").text
    return fresh(ticket)


def state_of(ticket):
    return fresh(ticket).revision, ticket.events.count(), ticket.notes.count()


def test_an_anonymous_visitor_gets_nothing_anywhere(client, ticket):
    before = state_of(ticket)
    for address in addresses(ticket):
        for response in requests(client, address, ticket, follow=True):
            assert (address, SECRET.encode() in response.getvalue()) == (address, False)
            if address.startswith(PUBLIC):
                continue
            if address.startswith(FOR_KEYS):
                assert (address, response.status_code in (401, 404)) == (address, True)
            else:
                assert (address, response.request["PATH_INFO"]) == (address, "/sign-in/")
    assert state_of(ticket) == before


@pytest.mark.parametrize("can_review", [False, True])
def test_an_agent_of_another_department_gets_nothing_anywhere(ticket, outsider, can_review):
    outsider.can_review = can_review
    outsider.save()
    client, before = signed_in(outsider), state_of(ticket)
    key = {"Authorization": f"Bearer {Api('agent', 'sales', can_review=can_review).secret}"}
    for address in addresses(ticket):
        for response in requests(client, address, ticket, follow=True, headers=key):
            assert (address, SECRET.encode() in response.getvalue()) == (address, False)
            if address.startswith(FOR_ADMINS):
                assert (address, response.status_code in (403, 405)) == (address, True)
    assert state_of(ticket) == before


def test_a_metrics_key_is_refused_everywhere_else(ticket):
    scraper = Api("metrics")
    for address in addresses(ticket):
        if address.startswith(("/api/v1/", "/v1/")) and not address.startswith(PUBLIC):
            statuses = {scraper.send(method, address, {}).status_code for method in ("GET", "POST")}
            assert (address, statuses) == (address, {403})
