import pytest

from tests.support.checks import drawn
from tests.support.desk import published, republish, signed_in
from triage.learning.examples import add_example, add_starter_examples, examples_of
from triage.learning.models import Example

SALES = "?criterion=department&option=sales"


@pytest.fixture
def client(admin):
    return signed_in(admin)


def test_an_example_is_added_to_the_option_shown_and_removed_again(client):
    page = client.post(f"/examples/{SALES}", {"text": "A <b>quote</b>, please"}, follow=True)
    (example,) = examples_of("department", "sales")
    assert (example.added_by, "A &lt;b&gt;quote" in page.text) == ("admin", True)
    page = client.post(f"/examples/remove/{SALES}", {"example": example.pk}, follow=True)
    assert (page.context["option"].id, "No examples yet" in page.text) == ("sales", True)


def test_every_outcome_of_every_criterion_takes_examples(client):
    for criterion in published().items:
        for option in criterion.options:
            query = f"?criterion={criterion.key}&option={option.id}"
            page = client.post(f"/examples/{query}", {"text": query}, follow=True)
            assert [e.answers for e in page.context["page"]] == [{criterion.key: option.id}]


def test_a_refused_text_stays_in_the_box(client, local_models):
    ticket = drawn()
    page = client.post("/examples/", {"text": ticket.body}).text
    assert ("is a spot check" in page, f">{ticket.body}</textarea>" in page) == (True, True)
    assert not Example.objects.exists()


@pytest.mark.parametrize("query", ["?criterion=gone", "?option=gone"])
def test_an_option_that_is_not_published_has_no_page(client, query):
    assert client.get(f"/examples/{query}").status_code == 404


def test_starter_examples_are_marked_paged_and_removed_together(client):
    add_starter_examples()
    own = add_example(text="A quote, please", criterion="department", option="sales")
    first, second = (client.get(f"/examples/{SALES}&page={number}") for number in (1, 2))
    assert [page.text.count(">Model-written<") for page in (first, second)] == [24, 25]
    page = client.post(f"/examples/remove-starters/{SALES}", follow=True)
    assert list(page.context["page"]) == list(Example.objects.all()) == [own]
    assert "Remove all starter" not in page.text


def test_starter_examples_say_when_they_no_longer_teach(client):
    add_starter_examples()
    republish(lambda draft: setattr(draft["is_urgent"], "instructions", "Is a shop down?"))
    assert "not used here" in client.get("/examples/?criterion=is_urgent").text
    assert "not used here" not in client.get("/examples/?criterion=is_spam").text


@pytest.mark.parametrize(
    ("edit", "lost"),
    [
        ({"instructions:is_urgent": "Is a shop down?"}, ["Urgent"]),
        ({"description:department:sales": "Deals"}, ["Department", "Fits a department"]),
        ({"action": "add:department", "new:department": "Legal"}, ["Fits a department"]),
        ({"action": "retire:department:sales"}, []),
        ({"action": "retire:is_spam"}, []),
        ({"name:department:sales": "Deals", "accepted:department": "3"}, []),
    ],
)
def test_publishing_warns_of_what_the_starter_examples_would_stop_teaching(client, edit, lost):
    add_starter_examples()
    client.post("/criteria/", edit)
    page = client.get("/criteria/publish/")
    assert [criterion.name for criterion in page.context["losing_starters"]] == lost
    assert ("will stop teaching" in page.text) == bool(lost)


def test_with_no_starter_examples_there_is_nothing_to_warn_of(client):
    client.post("/criteria/", {"instructions:is_urgent": "Is a shop down?"})
    assert client.get("/criteria/publish/").context["losing_starters"] == []
