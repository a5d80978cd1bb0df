"""Writes one draft: retrieve, ask the model, judge, and ask again with the feedback."""

from typing import Any

from django.conf import settings
from django.template.defaultfilters import pluralize

from judgments import Attempt, JudgmentError, Refinement, refine
from triage.assist.checks.checking import judge_for_replies
from triage.assist.drafts import leases
from triage.assist.drafts.asking import conversation
from triage.assist.drafts.chat.client import ChatClient
from triage.assist.drafts.chat.completions import ChatMessage
from triage.assist.drafts.chat.failures import ChatError
from triage.assist.drafts.chat.loop import ToolLoop
from triage.assist.drafts.chat.steps import Trace
from triage.assist.drafts.judging import DraftJudge, stored
from triage.assist.drafts.memory import Memory
from triage.assist.drafts.models import Draft
from triage.assist.drafts.prompts import prompt_for, ticket_as_data
from triage.assist.drafts.research import Research
from triage.errors import Refused
from triage.replies.models import MAX_REPLY_LENGTH
from triage.tickets.models import Ticket

RETRIES = 2


class Writer:
    """The budget goes in fifths: two to the thread, one each to articles, drafts and tools."""

    def __init__(self, draft: Draft) -> None:
        self._draft, self._fifth = draft, settings.CHAT_PROMPT_BUDGET // 5
        self._memory = Memory(draft.ticket, draft.agent)
        self._research = Research(draft.ticket, draft.agent, self._memory, budget=self._fifth)
        self._trace = Trace(on_step=self._show_progress)
        self._loop = ToolLoop(_client(), self._research.tools, self._trace, budget=self._fifth)
        self._is_cut_off: dict[str, bool] = {}
        self._attempts: list[Attempt] = []

    def write(self) -> None:
        """Whatever fails later, a text that was written is kept."""
        failure = ""
        try:
            self._refine(self._prompt())
        except (ChatError, JudgmentError, Refused) as error:
            failure = str(error)
        self._show_progress()
        leases.finish(self._draft, failure=failure, **self._best())

    def _prompt(self) -> list[ChatMessage]:
        ticket, agent = self._draft.ticket, self._draft.agent
        if not (agent.is_active and Ticket.objects.visible_to(agent).filter(pk=ticket.pk).exists()):
            raise Refused("The ticket had left your departments.")
        earlier = list(conversation(ticket, agent).exclude(text=""))
        if earlier:  # The new text builds on the last, and so on its sources.
            self._research.articles |= dict(earlier[-1].articles)
            self._research.ticket_ids |= set(earlier[-1].drew_on.values_list("pk", flat=True))
        thread = self._thread()
        return prompt_for(self._draft, earlier, [*self._passages(), thread], budget=self._fifth)

    def _thread(self) -> str:
        with self._trace.step("read", "Read the thread") as step:
            heading, turns = self._memory.heading(), self._memory.turns()
            step.outcome = f"{len(turns)} message{pluralize(len(turns))}."
            if self._memory.left_out:
                step.outcome += f" Left out {self._memory.left_out} from other people."
        return ticket_as_data(heading, turns, budget=2 * self._fifth)

    def _passages(self) -> list[str]:
        with self._trace.step("read", "Search the articles") as step:
            passages = self._research.passages()
            step.outcome = f"Found {len(passages) or 'nothing'}."
        return passages

    def _refine(self, prompt: list[ChatMessage]) -> None:
        *before, last = prompt

        def generate(request: str) -> str:
            title = f"Retry {len(self._attempts)}" if self._attempts else "Ask the model"
            answer = self._loop.answer([*before, last | {"content": request}], title=title)
            text = answer.text[:MAX_REPLY_LENGTH]
            self._is_cut_off[text] = answer.is_cut_off or text != answer.text
            return text

        try:
            judge = judge_for_replies()
        except Refused:
            generate(last["content"])
            raise
        if not judge:
            generate(last["content"])
            return
        refine(
            generate,
            last["content"],
            DraftJudge(judge, self._draft.ticket, self._trace),
            retries=RETRIES,
            on_attempt=self._attempts.append,
        )

    def _best(self) -> dict[str, Any]:
        if self._attempts:
            best = Refinement(tuple(self._attempts)).best
            text, verdict = best.text, stored(best.verdict)
        else:
            text, verdict = next(iter(self._is_cut_off), ""), None
        return {"text": text, "verdict": verdict, "is_cut_off": self._is_cut_off.get(text, False)}

    def _show_progress(self) -> None:
        leases.record(
            self._draft,
            drew_on=self._research.ticket_ids,
            articles=list(self._research.articles.items()),
            steps=[step.model_dump() for step in self._trace.steps],
        )


def _client() -> ChatClient:
    return ChatClient(
        base_url=settings.CHAT_BASE_URL,
        api_key=settings.CHAT_API_KEY,
        model=settings.CHAT_MODEL,
        timeout=settings.CHAT_TIMEOUT,
        max_tokens=settings.CHAT_MAX_TOKENS,
    )
