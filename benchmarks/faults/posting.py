"""A caller of the API, which repeats each ticket under one external_id until it is acknowledged."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx

from tests.support.installation import PATIENCE

THREADS = 4
RETRY_SECONDS = 0.25
NO_ANSWER, UNAVAILABLE = "no answer", "503 with Retry-After"


class Poster(ThreadPoolExecutor):
    def __init__(self, client):
        super().__init__(THREADS)
        self._client = client
        self.acknowledged, self.answers = {}, []

    def post(self, texts, *, over_seconds=0):
        pause = over_seconds * THREADS / len(texts)
        return [self.submit(self._post, text, pause) for text in texts]

    def _post(self, text, pause):
        deadline = time.monotonic() + PATIENCE
        while not self._try(text):
            assert time.monotonic() < deadline, f"Never acknowledged: {self.answers[-5:]}"
            time.sleep(RETRY_SECONDS)
        time.sleep(pause)

    def _try(self, text):
        answer = NO_ANSWER
        with suppress(httpx.TransportError):
            ticket = {"body": text, "external_id": text}
            response = self._client.post("/api/v1/tickets/", json=ticket)
            answer = response.status_code
            if response.is_success:
                self.acknowledged[text] = response.json()["id"]
            elif answer == 503 and "Retry-After" in response.headers:
                answer = UNAVAILABLE
        self.answers.append(answer)
        return text in self.acknowledged
