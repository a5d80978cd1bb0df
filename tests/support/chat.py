"""An OpenAI-compatible chat server on loopback, which says what a test tells it to."""

import json

from tests.support.service import Reply, Service

USAGE = {"prompt_tokens": 120, "completion_tokens": 30}


class ChatServer(Service):
    def reply_to(self, request):
        return self.replies.pop(0) if self.replies else says("We are looking into it.")

    @property
    def received(self):
        """Everything that the model has been sent, as one text."""
        return json.dumps([request.json for request in self.requests], ensure_ascii=False)

    def messages(self, number=-1):
        return self.requests[number].json["messages"]

    def tool_results(self):
        return [each["content"] for each in self.messages() if each["role"] == "tool"]


def says(content, *, finish_reason="stop", usage=USAGE, **fields):
    message = {"role": "assistant", "content": content, **fields}
    choice = {"index": 0, "message": message, "finish_reason": finish_reason}
    return Reply(body={"choices": [choice], "usage": usage})


def calls(*tool_calls):
    return says(None, finish_reason="tool_calls", tool_calls=list(tool_calls))


def call(name, arguments="{}", **fields):
    return {"type": "function", "function": {"name": name, "arguments": arguments}, **fields}


def refuses(status, message, **headers):
    return Reply(status, {"error": {"message": message}}, headers)


def use_chat_server(server, settings):
    server.reset()
    settings.CHAT_BASE_URL, settings.CHAT_MODEL = server.url, "small"
    return server
