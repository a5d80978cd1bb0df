"""The hosted backend and the webhook receiver, each of which misbehaves to a script."""

import os
import signal
import threading
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

from tests.support.service import Reply, Service

ANSWER_SECONDS = 0.05
# The product gives up after 10.
SILENT_SECONDS = 12

CRASH = "A ticket crashed its worker"
GARBAGE = "The backend answered garbage"
TOO_MANY = "The backend answered 429"
FAILURE = "The backend answered 500"
SILENCE = "The backend was silent"
REFUSAL = "The webhook receiver answered 500"
# These strike a ticket on every call. The others strike it once.
LASTING = (CRASH, GARBAGE)
GARBLED = [b"<html>Bad gateway</html>", b"\xff\x00\xfe", {"answers": {}}, b'{"answers": {"dep']


class Scripted(Service):
    """`script` gives the fault that awaits a ticket, by its text."""

    def __init__(self, script):
        super().__init__()
        self.script, self.struck = dict(script), Counter()
        self._lock = threading.Lock()

    def fault_for(self, text):
        with self._lock:
            if fault := self.script.get(text):
                self.struck[fault] += 1
                if fault not in LASTING:
                    del self.script[text]
            return fault

    def handle_error(self, *_):
        """A caller that is killed leaves half a request."""


class Backend(Scripted):
    """Each worker has its own API key, by which the backend knows who is calling."""

    def __init__(self, script):
        super().__init__(script)
        self.workers, self.last_caller = {}, None
        self.is_called = threading.Event()

    def respond(self, received):
        caller = self.workers[received.headers["Authorization"].removeprefix("Bearer ")]
        fault = self.fault_for(received.json["state"])
        if fault == CRASH:
            _crash(caller)
        elif not fault:
            self.last_caller = caller
            self.is_called.set()
        time.sleep(SILENT_SECONDS if fault == SILENCE else ANSWER_SECONDS)
        if fault == GARBAGE:
            return Reply(body=GARBLED[self.struck[GARBAGE] % len(GARBLED)])
        if fault == TOO_MANY:
            return Reply(429, headers={"Retry-After": 1})
        return Reply(500) if fault else super().respond(received)


def _crash(worker):
    """As a segfault would, this ends the process that judges, and leaves Celery to replace it."""
    with suppress(FileNotFoundError, ProcessLookupError):
        for children in Path(f"/proc/{worker.process.popen.pid}/task").glob("*/children"):
            for child in children.read_text().split():
                os.kill(int(child), signal.SIGKILL)


class Receiver(Scripted):
    def __init__(self, script):
        super().__init__(script)
        self.accepted = set()

    def respond(self, received):
        if self.fault_for(received.json["data"]["ticket"]["body"]):
            return Reply(500)
        self.accepted.add(received.headers["webhook-id"])
        return Reply(204)
