"""A visitor for benchmarks.web who keeps cookies, and so sees what a page says of a refusal."""

import time
import uuid
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import httpx
import lxml.html
from django.test import Client

from triage.accounts.models import User

REFUSALS = (
    '//*[@class="banner bad" or @class="errorlist" or @class="error" or @class="problem"]'
    "[not(@hidden)]"
)


@dataclass(frozen=True)
class Prepared:
    """`prepare` runs before each try, and is not timed. `act` is given its result."""

    prepare: Callable[[], Any]
    act: Callable[[Any], object]


class Visitor:
    def __init__(self, client: httpx.Client, user: User | None = None) -> None:
        self._client, self._cookies = client, {"csrftoken": "b" * 32}
        if user:
            browser = Client()
            browser.force_login(user, "django.contrib.auth.backends.ModelBackend")
            self._cookies["sessionid"] = browser.cookies["sessionid"].value

    def get(self, path: str) -> httpx.Response:
        return self._send("GET", path)

    def post(self, path: str, form: Any = None, **options: Any) -> httpx.Response:
        return self._send("POST", path, data=form, **options)

    def form_at(self, path: str) -> dict[str, list[str]]:
        """What a settings page's form would post, as it stands."""
        [form] = lxml.html.fromstring(self.get(path).text).xpath('//form[contains(@id, "_form")]')
        values: dict[str, list[str]] = {}
        for name, value in form.form_values():
            values.setdefault(name, []).append(value)
        return values

    def _send(self, method: str, path: str, **options: Any) -> httpx.Response:
        cookies = "; ".join(f"{name}={value}" for name, value in self._cookies.items())
        headers = {"Cookie": cookies, "X-CSRFToken": self._cookies["csrftoken"]}
        response = self._client.request(method, path, headers=headers, **options)
        for header in response.headers.get_list("Set-Cookie"):
            name, _, value = header.partition(";")[0].partition("=")
            self._cookies[name] = value
        if response.has_redirect_location:
            if "/sign-in/?next" in (location := response.headers["Location"]):
                raise httpx.HTTPError("Not signed in.")
            return self.get(location)
        if response.raise_for_status().text.strip():
            for refusal in lxml.html.fromstring(response.text).xpath(REFUSALS):
                raise httpx.HTTPError(refusal.text_content().strip())
        return response


def unique() -> str:
    return uuid.uuid4().hex


def beside(work: Callable[[], object], request: Callable[[], object]) -> object:
    """For a request that waits for a worker."""
    with ThreadPoolExecutor(1) as pool:
        answer = pool.submit(request)
        while not answer.done():
            if not work():
                time.sleep(0.005)
        return answer.result()
