import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.support.desk import act, arrive, fresh, signed_in
from triage.assist.knowledge.articles import save_article
from triage.assist.knowledge.finding import passages_for, search_articles
from triage.assist.knowledge.models import Article, Passage
from triage.assist.knowledge.samples import add_sample_articles
from triage.assist.knowledge.solved import solved_answers
from triage.assist.knowledge.suggesting import suggestions_for
from triage.assist.knowledge.tasks import embed_knowledge
from triage.assist.privacy.blanking import without_details
from triage.replies.models import SavedReply
from triage.similarity.models import Sketch
from triage.similarity.sketches import sketch_new_tickets
from triage.tickets.models import Message, Ticket

ADD = "/admin/knowledge/article/add/"
INVOICE = "Where can I download my invoice?"


def write(title, body, **fields):
    return save_article(article=Article(title=title, body=body, **fields))


def titles(query):
    return [passage.title for passage in search_articles(query, limit=3)]


@pytest.fixture
def solve(judged, agent):
    def solve(body, *replies, requester=""):
        ticket = judged(body)
        Ticket.objects.filter(pk=ticket.pk).update(requester=requester)
        for reply in replies:
            ticket.messages.create(kind=Message.Kind.REPLY, author="agent", body=reply)
        act(agent, ticket, action="status:resolved")
        sketch_new_tickets()
        return fresh(ticket)

    return solve


def test_the_page_offers_each_kind_under_a_key_of_its_own(judged, solve, agent):
    write("Download an invoice", "Open **Billing**.", url="https://help.example.com/invoice")
    SavedReply.objects.create(title="Invoice download", body="It is <b>attached</b>.")
    solved = solve(INVOICE, "Hi Pat, it is under Billing.", "Bye!")
    ticket = judged(INVOICE)
    page = signed_in(agent).get(f"/tickets/{ticket.pk}/suggestions/").text
    assert 'data-inserts="Open Billing.\n\nhttps://help.example.com/invoice" data-key="3"' in page
    assert 'data-inserts="It is &lt;b&gt;attached&lt;/b&gt;." data-key="4"' in page
    assert 'data-inserts="Hi [name], it is under Billing." data-key="5"' in page
    assert f"Answer to #{solved.pk}" in page


def test_nothing_is_shown_when_nothing_fits(judged, solve, agent):
    write("Download an invoice", "Open Billing, and it is on the list.")
    solve(INVOICE, "It is under Billing.")
    ticket = judged("Is the parrot on my roof dangerous?")
    assert signed_in(agent).get(f"/tickets/{ticket.pk}/suggestions/").text.strip() == ""


def test_answers_are_replies_to_solved_tickets_that_the_agent_may_see(
    judged, solve, agent, outsider
):
    solved = solve(INVOICE, "It is under Billing.")
    solve(INVOICE).notes.create(author="agent", body="A note that is longer than any reply.")
    judged(INVOICE).messages.create(kind=Message.Kind.REPLY, body="Still looking into it.")
    solved.messages.create(kind=Message.Kind.FOLLOW_UP, body="Thank you, that was very helpful.")
    answers = solved_answers(INVOICE, actor=agent, limit=5)
    assert [(each.ticket_id, each.text) for each in answers] == [
        (solved.pk, "It is under Billing.")
    ]
    assert solved_answers(INVOICE, actor=outsider, limit=5) == []
    assert solved_answers(solved, actor=agent, limit=5) == []


def test_an_answer_loses_its_quotes_its_signature_and_the_people_of_merged_tickets(solve, agent):
    reply = "> I live by the mill\n\nThanks!\nSee Billing\nas I told Maria.\n\nBest,\nSam"
    solved = solve(INVOICE, reply)
    merged = arrive("Mine too", requester="Maria Lopez <ml@example.org>")
    Ticket.objects.filter(pk=merged.pk).update(merged_into=solved)
    (answer,) = solved_answers(INVOICE, actor=agent, limit=1)
    assert answer.text == "Thanks!\nSee Billing\nas I told [name]."


def test_a_solved_ticket_is_found_by_its_words_after_its_sketch_has_gone(solve, agent):
    solved = solve("The export stops with ERR-4012", "Sign in again.")
    Sketch.objects.all().delete()
    (answer,) = solved_answers("I keep getting ERR-4012", actor=agent, limit=1)
    assert answer.ticket_id == solved.pk


def test_more_rows_take_no_more_queries_and_one_answer_shows_once(judged, solve, agent):
    def count_after_adding(name):
        write(f"Download an invoice {name}", "Open Billing.")
        SavedReply.objects.create(title=f"Invoice download {name}", body="Attached.")
        solve(INVOICE, f"Hi {name}, see Billing.")
        with CaptureQueriesContext(connection) as queries:
            suggestions_for(ticket, actor=agent)
        return len(queries)

    ticket = judged(INVOICE)
    assert count_after_adding("Ann") == count_after_adding("Bob")
    assert len(solved_answers(ticket, actor=agent, limit=5)) == 1


@pytest.mark.parametrize(
    ("answer", "offered"),
    [
        ("Dear Dr. Okafor,\nDone.", "Dear [name],\nDone."),
        ("Hi there, it takes 3 to 5 days.", "Hi there, it takes 3 to 5 days."),
        ("Sorry, Zoë. MÜLLER is on it.", "Sorry, [name]. [name] is on it."),
        ("Sorry for that, Bobby.", "Sorry for that, [name]."),
        ("We wrote to z.m@example.com.", "We wrote to [address]."),
        ("It goes to 12 High Street, Leeds LS1 4AB today.", "It goes to [address] today."),
        ("Es geht an Gartenweg 5, 10115 Berlin.", "Es geht an [address]."),
        ("We rang +44 20 7946 0958 about INV-20417.", "We rang [number] about [number]."),
        (
            "Now Acme Tools is billed. Open Account Settings.",
            "Now [name] is billed. Open Account Settings.",
        ),
        ("Hi Ann and Bo,\nHi again.", "Hi [name],\nHi again."),
        ("Hello,\nThanks!\nOpen Settings.", "Hello,\nThanks!\nOpen Settings."),
        ("Open Billing.", "Open Billing."),
        ("This is Premium only.", "This is Premium only."),
        ("ERR-4012 is fixed.", "ERR-4012 is fixed."),
        ("Use https://example.com/reset?t=abc.", "Use [link]."),
        ("See https://example.com/help.", "See https://example.com/help."),
    ],
)
def test_an_answer_loses_the_other_customers_details(answer, offered):
    people, wrote = (
        ["Zoë Müller <billing@example.com>"],
        ["Acme Tools: ERR-4012.\n\nThanks,\nBobby"],
    )
    assert without_details(answer, people=people, wrote=wrote, known="err-4012") == offered


def test_a_passage_is_plain_text_that_keeps_its_steps_together(db):
    steps = "Do this:\n\n1. Open *Cards*\n2. Read [the guide](https://example.com/g) &amp; `wait`"
    article = write("Cards", f"# Cards\n\nAbout\ncards.\n\n## Freeze\n\n{steps}")
    assert [(each.title, each.text) for each in article.passages.order_by("pk")] == [
        ("Cards", "About cards."),
        (
            "Cards: Freeze",
            "Do this:\n\n1. Open Cards\n2. Read the guide (https://example.com/g) & wait",
        ),
    ]


def test_an_article_page_runs_and_loads_nothing(agent):
    body = "**Bold** <script>x</script> [a](javascript:alert(1)) ![b](https://example.com/b.png)"
    page = signed_in(agent).get(write("Safe", body).get_absolute_url()).text
    assert "<strong>Bold</strong> &lt;script&gt;" in page
    assert 'href="javascript' not in page
    assert 'src="https://example.com' not in page


def test_an_article_is_found_as_soon_as_it_is_written_or_edited(admin, service):
    client = signed_in(admin)
    client.post(ADD, {"title": "Errors", "body": "ERR-4012: sign in again."})
    assert titles("err4012") == ["Errors"]
    edit = f"/admin/knowledge/article/{Article.objects.get().pk}/change/"
    client.post(edit, {"title": "Errors", "body": "退款需要五天。"})
    assert (titles("err4012"), titles("退款"), titles("\0\ud83d")) == ([], ["Errors"], [])


def test_the_admin_refuses_what_cannot_be_suggested(admin, monkeypatch):
    def post(**fields):
        return signed_in(admin).post(ADD, {"title": "A", "body": "Text"} | fields).text

    assert "no text apart from headings" in post(body="# Only this")
    assert "Enter a valid URL" in post(url="javascript:alert(1)")
    assert "nests emphasis" in post(body="*a " * 600 + "b* " * 600)
    monkeypatch.setattr("triage.assist.knowledge.articles.MAX_PASSAGES", 1)
    assert "Delete some first" in post(body="One\n\n# Next\n\nTwo")
    assert not Article.objects.exists()


def test_the_chore_embeds_only_what_has_changed(db, local_models, settings, monkeypatch):
    def embedded():
        local_models.embedded.clear()
        embed_knowledge()
        return local_models.embedded

    monkeypatch.setattr("triage.assist.knowledge.tasks.TURN_SECONDS", 60)  # For a busy machine.
    settings.BACKEND, local_models.is_prepared = "local", False
    article = write("A", "One\n\n# B\n\nTwo")
    SavedReply.objects.create(title="Saved", body="Old")
    assert embedded() == []
    local_models.is_prepared = True
    assert (len(embedded()), embedded()) == (3, [])
    article.body = "One\n\n# B\n\nThree"
    save_article(article=article)
    SavedReply.objects.update(body="New")
    assert embedded() == ["Saved\n\nNew", "A: B\n\nThree"]
    local_models.encoder = "another"
    assert len(embedded()) == 3


def test_a_follow_up_counts_too(db, service):
    write("Error ERR-4012", "Sign in again.")
    ticket = arrive("Nothing works")
    assert passages_for(ticket, limit=1) == []
    ticket.messages.create(kind=Message.Kind.FOLLOW_UP, body="It says ERR-4012")
    assert len(passages_for(ticket, limit=1)) == 1


def test_sample_articles_go_with_the_samples(admin):
    add_sample_articles()
    own = write("Ours", "Text")
    signed_in(admin).post("/samples/remove/")
    assert list(Article.objects.all()) == [own]
    assert Passage.objects.count() == 1
