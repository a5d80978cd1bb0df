"""A System One service on loopback, whose answers and faults a test controls."""

import json
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from judgments import FakeBackend, parse_questions

CALM_BILLING = {
    "department": "billing",
    "department_applies": True,
    "is_urgent": False,
    "frustration": 0,
    "is_spam": False,
}
TORN = {"billing": 0.48, "technical": 0.42, "sales": 0.06, "account": 0.04}


@dataclass
class Reply:
    status: int = 200
    body: object = b""
    headers: dict = field(default_factory=dict)
    seconds_per_byte: float = 0


@dataclass
class Received:
    path: str
    headers: dict
    json: dict
    at: float


class Service(ThreadingHTTPServer):
    daemon_threads = True
    request_queue_size = 256

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.reset()

    def reset(self):
        self.scripts = dict(CALM_BILLING)
        self.replies = []
        self.requests = []
        self.on_request = lambda: None

    def answer(self, **scripts):
        self.scripts = CALM_BILLING | scripts

    def respond(self, received):
        return self.reply_to(received.json)

    def reply_to(self, request):
        if self.replies:
            return self.replies.pop(0)
        result = FakeBackend(**self.scripts).ask(
            request["state"], parse_questions(request["questions"])
        )
        return Reply(body=result.model_dump() | {"model": "jev-1.13.0"})


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        received = Received(self.path, dict(self.headers), request, time.monotonic())
        self.server.requests.append(received)
        reply = self.server.respond(received)
        self.server.on_request()
        with suppress(ConnectionError):
            self._send(reply)

    def _send(self, reply):
        body = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        self.send_response(reply.status)
        for name, value in {"Content-Length": len(body), **reply.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        for part in [bytes([byte]) for byte in body] if reply.seconds_per_byte else [body]:
            time.sleep(reply.seconds_per_byte)
            self.wfile.write(part)

    def log_message(self, *_):
        pass


@contextmanager
def running_service(kind=Service):
    with kind() as service:
        threading.Thread(target=service.serve_forever, args=[0.01], daemon=True).start()
        yield service
        service.shutdown()
