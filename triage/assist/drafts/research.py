"""What the chat model may look up for one agent and ticket. Nothing here writes."""

from collections.abc import Iterable
from typing import Annotated

from pydantic import Field

from triage.accounts.models import User
from triage.assist.drafts.chat.tools import Tool
from triage.assist.drafts.memory import Memory
from triage.assist.drafts.prompts import as_data
from triage.assist.knowledge.finding import passages_for, search_articles
from triage.assist.knowledge.models import Passage
from triage.assist.knowledge.solved import solved_answers
from triage.assist.privacy.quotes import gist_of
from triage.tickets.choices import Status
from triage.tickets.models import Ticket
from triage.tickets.requesters import other_tickets_of

RESULTS = 3
OTHER_TICKETS = 5

Words = Annotated[str, Field(min_length=1, max_length=500, description="The problem, in brief.")]


class Research:
    """Notes what it hands out, in `articles` and `ticket_ids`. `budget` is for one search."""

    def __init__(self, ticket: Ticket, agent: User, memory: Memory, *, budget: int) -> None:
        self._ticket, self._agent, self._memory, self._budget = ticket, agent, memory, budget
        self.articles: dict[str, str] = {}
        self.ticket_ids = {duplicate.pk for duplicate in memory.duplicates}

    @property
    def tools(self) -> list[Tool]:
        return [
            Tool(self.search_articles),
            Tool(self.find_similar_solved_tickets),
            Tool(self.list_requester_tickets),
        ]

    def passages(self) -> list[str]:
        return self._quoted(passages_for(self._ticket, limit=RESULTS))

    def search_articles(self, query: Words) -> list[str]:
        """Search the support team's knowledge articles."""
        return self._quoted(search_articles(query, limit=RESULTS))

    def find_similar_solved_tickets(self, query: Words) -> list[str]:
        """Find what agents answered to similar tickets that are now solved."""
        found = solved_answers(query, actor=self._agent, limit=RESULTS)
        answers = [answer for answer in found if answer.ticket_id != self._ticket.pk]
        self.ticket_ids |= {answer.ticket_id for answer in answers}
        return [self._as_data("earlier_answer", gist_of(answer.text)) for answer in answers]

    def list_requester_tickets(self) -> list[str]:
        """List this customer's other tickets, newest first."""
        theirs = other_tickets_of(self._ticket, self._agent).exclude(status=Status.SPAM)
        tickets = list(theirs[:OTHER_TICKETS])
        self.ticket_ids |= {ticket.pk for ticket in tickets}
        limit = min(self._budget // OTHER_TICKETS, 300)
        return [as_data("other_ticket", self._summary(each), limit=limit) for each in tickets]

    def _summary(self, ticket: Ticket) -> str:
        words = self._memory.cleaned(f"{ticket.subject}\n{ticket.body}")
        return f"{ticket}, {ticket.created_at:%Y-%m-%d}, {ticket.status}: {words}"

    def _quoted(self, found: Iterable[Passage]) -> list[str]:
        texts = []
        for passage in found:
            self.articles[passage.article.get_absolute_url()] = passage.article.title
            text = f"{passage.title}\n{passage.article.url}".strip() + f"\n{passage.text}"
            texts.append(self._as_data("article", text))
        return texts

    def _as_data(self, tag: str, text: str) -> str:
        return as_data(tag, text, limit=self._budget // RESULTS - 40)
