"""The client and the tool loop, against a scripted server."""

import socket

import pytest

from tests.support.chat import call, calls, refuses, says
from tests.support.service import Reply
from triage.assist.drafts.chat.client import ChatClient, completions_url
from triage.assist.drafts.chat.failures import ChatError
from triage.assist.drafts.chat.loop import ANSWER_NOW, MAX_CALLS_A_ROUND, MAX_ROUNDS, ToolLoop
from triage.assist.drafts.chat.steps import Trace
from triage.assist.drafts.chat.tools import Tool

KEY = "sk-secret"


def look_up(word: str, times: int = 1) -> list[str]:
    """Looks up a word."""
    return [f"{word} is a word."] * times


def answer(chat, *replies, trace=None, **options):
    chat.replies = list(replies)
    client = ChatClient(**{"base_url": chat.url, "model": "small", "api_key": KEY} | options)
    loop = ToolLoop(client, [Tool(look_up)], trace or Trace(), budget=200)
    return loop.answer([{"role": "user", "content": "Hello"}], title="Ask")


def test_the_request_names_the_model_and_derives_each_tool_from_its_signature(chat):
    completion = answer(chat, says("Hi."))
    assert (completion.text, completion.tokens_in, completion.tokens_out) == ("Hi.", 120, 30)
    [request] = chat.requests
    assert (request.path, request.json["model"]) == ("/v1/chat/completions", "small")
    assert request.headers["Authorization"] == f"Bearer {KEY}"
    function = request.json["tools"][0]["function"]
    assert (function["name"], function["description"]) == ("look_up", "Looks up a word.")
    assert function["parameters"]["required"] == ["word"]
    assert function["parameters"]["properties"]["times"]["type"] == "integer"


@pytest.mark.parametrize(
    ("base", "path"),
    [
        ("", "/v1/chat/completions"),
        ("/v1/", "/v1/chat/completions"),
        ("/api", "/api/v1/chat/completions"),
        ("/v1beta/openai", "/v1beta/openai/chat/completions"),
        ("/api/chat/completions?api-version=1", "/api/chat/completions?api-version=1"),
    ],
)
def test_the_base_address_may_name_a_version_or_not(base, path):
    assert completions_url(f"http://127.0.0.1{base}") == f"http://127.0.0.1{path}"


@pytest.mark.parametrize(
    "reply",
    [
        says("<think>Be kind.</think>\n\nHi."),
        says("Be kind.</think>Hi."),
        says("Hi.", reasoning_content="Be kind.", tool_calls=None),
        says([{"type": "thinking", "text": "Be kind."}, {"type": "text", "text": "Hi."}]),
        says("Hi.", usage=None, finish_reason=None),
        says("Hi\0.", usage={"prompt_tokens": "many"}),
    ],
)
def test_only_the_answer_is_taken_from_what_servers_send(chat, reply):
    assert answer(chat, reply).text == "Hi."


def test_parallel_calls_are_each_answered_under_an_id_of_their_own(chat):
    signed = {"google": {"thought_signature": "abc"}}
    asked = calls(
        call("look_up", '{"word": "fee"}', id="a", extra_content=signed),
        call("look_up", {"word": "card"}, id="a"),
        call("look_up", {"word": "PIN", "unknown": 1}),
    )
    answer(chat, asked, says("Hi."))
    _, echo, *results = chat.messages()
    ids = [each["id"] for each in echo["tool_calls"]]
    assert [each["tool_call_id"] for each in results] == ids
    assert (ids[0], len(set(ids))) == ("a", 3)
    assert chat.tool_results() == ["fee is a word.", "card is a word.", "PIN is a word."]
    assert echo["tool_calls"][0]["extra_content"] == signed
    assert echo["tool_calls"][1]["function"]["arguments"] == '{"word": "card"}'


def test_the_model_is_told_of_unknown_tools_and_bad_arguments(chat):
    trace = Trace()
    bad = [call("refund"), call("look_up", '{"word'), call("look_up", ""), call("look_up", [1])]
    assert answer(chat, calls(*bad), says("Hi."), trace=trace).text == "Hi."
    unknown, torn, missing, _ = chat.tool_results()
    assert unknown == "Error: There is no such tool. There are: look_up."
    assert "Invalid JSON" in torn
    assert "word: Field required" in missing
    assert {each["function"]["arguments"] for each in chat.messages()[1]["tool_calls"]} == {"{}"}
    assert [step.went_wrong for step in trace.steps] == [False, True, True, True, True, False]


def test_a_model_that_keeps_calling_is_made_to_answer_with_what_was_found(chat):
    again = calls(*[call("look_up", {"word": "fee"})] * 50)
    assert answer(chat, *[again] * MAX_ROUNDS, says("Hi.")).text == "Hi."
    assert len(chat.messages(1)) == 2 + MAX_CALLS_A_ROUND
    assert "tools" not in chat.requests[-1].json
    [forced] = chat.messages()
    assert forced["content"].count("fee is a word.") == 200 // len("fee is a word.")
    assert forced["content"].endswith(ANSWER_NOW)


@pytest.mark.parametrize(
    "refusal",
    [
        refuses(500, "tools param requires --jinja flag"),
        Reply(400, {"error": "smollm2 does not support tools"}),
        says(None),
    ],
)
def test_a_server_that_cannot_use_tools_is_asked_without(chat, refusal):
    assert answer(chat, refusal, says("Hi.")).text == "Hi."
    assert ["tools" in request.json for request in chat.requests] == [True, False]


def test_a_model_that_wants_the_newer_name_of_the_limit_gets_it(chat):
    answer(chat, refuses(400, "Use 'max_completion_tokens' instead."), says("Hi."))
    assert chat.requests[1].json["max_completion_tokens"] == 2000
    assert "max_tokens" not in chat.requests[1].json


def test_a_passing_failure_is_tried_once_more(chat):
    assert answer(chat, refuses(503, "Loading model"), says("Hi.")).text == "Hi."
    with pytest.raises(ChatError, match=r"overloaded \(HTTP 502\)\.$"):
        answer(chat, *[Reply(502, b"<html>Bad gateway</html>")] * 2)


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (refuses(401, f"Wrong key {KEY}"), "refused the API key"),
        (refuses(400, f"Too long for {KEY}"), "It said: “Too long for"),
        (refuses(404, "No model small"), "no such chat model"),
        (refuses(429, "Slow down", **{"Retry-After": "600"}), "rate limit"),
        (Reply(302, headers={"Location": "/elsewhere"}), "no such chat model"),
        (Reply(body=b"<html>Sign in</html>"), "not a chat completion"),
        (Reply(body={"choices": []}), "not a chat completion"),
        (Reply(body=b"[" * 100_000), "not a chat completion"),
        (Reply(body=b" " * 2_000_000), "larger than 1 MB"),
        (says(None, refusal="No."), "declined"),
        (says("<think>Let me", finish_reason="length"), "used up its tokens"),
    ],
)
def test_a_failure_says_why_and_never_shows_the_key(chat, reply, message):
    with pytest.raises(ChatError, match=message) as raised:
        answer(chat, reply)
    assert KEY not in str(raised.value)
    assert len(chat.requests) == 1


def test_an_answer_that_dribbles_is_given_up(chat):
    with pytest.raises(ChatError, match=r"did not answer within 0\.1 s"):
        answer(chat, Reply(body=b" " * 500, seconds_per_byte=0.02), timeout=0.1)


def test_an_absent_server_is_reported(chat):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(ChatError, match="could not be reached"):
            answer(chat, base_url=f"http://127.0.0.1:{deaf.getsockname()[1]}")
