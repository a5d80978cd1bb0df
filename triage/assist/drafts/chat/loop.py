"""Lets a chat model call tools for a few rounds, and then makes it answer."""

from collections.abc import Sequence
from time import sleep

from django.utils.text import Truncator

from triage.assist.drafts.chat.client import ChatClient
from triage.assist.drafts.chat.completions import ChatMessage, Completion, ToolCall
from triage.assist.drafts.chat.failures import ChatError, PassingError, ToolsRefused
from triage.assist.drafts.chat.steps import Trace
from triage.assist.drafts.chat.tools import BadCall, Tool

MAX_ROUNDS = 3
MAX_CALLS_A_ROUND = 5
FIRST_WAIT = 1.0
LONGEST_WAIT = 10.0
ANSWER_NOW = "There are no more tools. Write the reply now."


class ToolLoop:
    """`budget` is how many characters the tools may add to the prompt for one answer."""

    def __init__(
        self, client: ChatClient, tools: Sequence[Tool], trace: Trace, *, budget: int
    ) -> None:
        self._client, self._trace, self._budget = client, trace, budget
        self._tools = {tool.name: tool for tool in tools}

    def answer(self, prompt: list[ChatMessage], *, title: str) -> Completion:
        found: list[str] = []
        completion = self._with_tools(prompt, found, title) if self._tools else None
        completion = completion or self._without_tools(prompt, found, title)
        if completion.text:
            return completion
        if completion.is_cut_off:
            raise ChatError("The chat model used up its tokens before it began the reply.")
        raise ChatError("The chat model wrote nothing.")

    def _with_tools(
        self, prompt: list[ChatMessage], found: list[str], title: str
    ) -> Completion | None:
        messages = list(prompt)
        for _ in range(MAX_ROUNDS):
            try:
                completion = self._call(messages, list(self._tools.values()), title)
            except ToolsRefused:
                self._tools = {}
                return None
            if not completion.calls:
                return completion if completion.text or completion.is_cut_off else None
            calls = completion.calls[:MAX_CALLS_A_ROUND]
            echoed = completion.message["tool_calls"][:MAX_CALLS_A_ROUND]
            messages.append(completion.message | {"tool_calls": echoed})
            for call in calls:
                result = self._run(call, found)
                messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
        return None

    def _without_tools(self, prompt: list[ChatMessage], found: list[str], title: str) -> Completion:
        """What was found goes as text, since not every server heeds `tool_choice`."""
        if found or self._tools:
            prompt = with_postscript(prompt, "\n\n".join([*found, ANSWER_NOW]))
        return self._call(prompt, [], f"{title}, without tools")

    def _call(self, messages: list[ChatMessage], tools: list[Tool], title: str) -> Completion:
        try:
            return self._try(messages, tools, title)
        except PassingError as error:
            wait = FIRST_WAIT if error.retry_after is None else error.retry_after
            if wait > LONGEST_WAIT:
                raise
        sleep(wait)
        return self._try(messages, tools, title)

    def _try(self, messages: list[ChatMessage], tools: list[Tool], title: str) -> Completion:
        with self._trace.step("call", title) as step:
            try:
                completion = self._client.complete(messages, [tool.schema for tool in tools])
            except ChatError as error:
                step.fail(error)
                raise
            step.tokens_in, step.tokens_out = completion.tokens_in, completion.tokens_out
            step.outcome = _outcome_of(completion)
        return completion

    def _run(self, call: ToolCall, found: list[str]) -> str:
        title = Truncator(f"{call.name} {call.arguments}").chars(200)
        with self._trace.step("tool", title) as step:
            try:
                results = self._results_of(call, room=self._budget - sum(map(len, found)))
            except BadCall as error:
                step.fail(error)
                return f"Error: {error}"
            step.outcome = f"Found {len(results) or 'nothing'}."
        found += results
        return "\n\n".join(results) or "Nothing was found."

    def _results_of(self, call: ToolCall, *, room: int) -> list[str]:
        if call.name not in self._tools:
            raise BadCall(f"There is no such tool. There are: {', '.join(self._tools)}.")
        results = self._tools[call.name].run(call.arguments)
        fitting = that_fit(results, room)
        if results and not fitting:
            raise BadCall("There is no room for more results.")
        return fitting


def that_fit(texts: Sequence[str], room: int) -> list[str]:
    """The first texts that together have at most so many characters."""
    return [text for text in texts if (room := room - len(text)) >= 0]


def with_postscript(prompt: list[ChatMessage], text: str) -> list[ChatMessage]:
    """Within the last message, because some chat templates insist that the roles alternate."""
    *earlier, last = prompt
    return [*earlier, last | {"content": f"{last['content']}\n\n{text}"}]


def _outcome_of(completion: Completion) -> str:
    if count := len(completion.calls):
        return f"Asked for {count} tool{'s' if count > 1 else ''}."
    cut = ", and was cut off" if completion.is_cut_off else ""
    return f"Wrote {len(completion.text):,} characters{cut}."
