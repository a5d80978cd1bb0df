"""What a person or a program asks of each product. Each page gives the ids that it shows."""

import html
import json
import re
from http.client import HTTPConnection
from typing import Any

import httpx

from benchmarks.helpdesk.installing import UNSORTED, Helpdesk

Text = dict[str, str]


class Program(HTTPConnection):
    """An API client. It shares the processor with the servers, so it is a light one."""

    def __init__(self, address: str, authorization: str) -> None:
        super().__init__(httpx.URL(address).host, httpx.URL(address).port, timeout=120)
        self._headers = {"Authorization": authorization, "Content-Type": "application/json"}

    def post(self, path: str, body: object) -> Any:
        self.request("POST", path, json.dumps(body).encode(), self._headers)
        response = self.getresponse()
        if response.status not in (200, 201):
            raise SystemExit(f"{path} answered {response.status}: {response.read()[:500]}")
        return json.load(response)


class Side:
    """One product's server. A browser sends no API key, and a program sends no cookie."""

    def __init__(self, address: str, *, cookie: str, authorization: str) -> None:
        self._address, self._authorization = address, authorization
        self._browser = httpx.Client(
            base_url=address,
            headers={"Cookie": cookie},
            limits=httpx.Limits(keepalive_expiry=None),
            timeout=120,
            trust_env=False,
        )

    def program(self) -> Program:
        return Program(self._address, self._authorization)

    def _get(self, path: str, **options: object) -> httpx.Response:
        return self._browser.get(path, **options).raise_for_status()

    def ticket_page(self, pk: int) -> str:
        return self._get(f"/tickets/{pk}/").text


class Ours(Side):
    name, rows_a_page = "Triage", 50

    def dashboard(self) -> list[int]:
        return self._rows("/")

    def queue(self) -> list[int]:
        return self._rows("/tickets/")

    def search(self, word: str) -> list[int]:
        return self._rows(f"/tickets/?q={word}")

    def _rows(self, path: str) -> list[int]:
        return [int(pk) for pk in re.findall(r'data-row="(\d+)"', self._get(path).text)]

    def ticket_from_list(self, pk: int) -> str:
        headers = {"HX-Request": "true", "HX-Boosted": "true"}
        return self._get(f"/tickets/?ticket={pk}", headers=headers).text

    def create(self, program: Program, texts: list[Text]) -> list[int]:
        if len(texts) == 1:
            return [program.post("/api/v1/tickets/", texts[0])["id"]]
        answer = program.post("/api/v1/tickets/bulk/", {"tickets": texts})
        return [each["ticket"]["id"] for each in answer["results"]]


class Theirs(Side):
    name, rows_a_page = "django-helpdesk", 25

    def __init__(self, address: str, helpdesk: Helpdesk) -> None:
        super().__init__(address, cookie=helpdesk.cookie, authorization=helpdesk.authorization)
        self._queue = helpdesk.queues[UNSORTED]

    def dashboard(self) -> list[int]:
        links = re.findall(r"""href=["']/tickets/(\d+)/["']""", self._get("/dashboard/").text)
        return [int(pk) for pk in links]

    def queue(self) -> list[int]:
        return self._rows("/tickets/")

    def search(self, word: str) -> list[int]:
        return self._rows(f"/tickets/?q={word}")

    def _rows(self, path: str) -> list[int]:
        """The page comes empty, and its script then asks for the rows."""
        address = re.search(r'"(/datatables_ticket_list/[^"]*)"', self._get(path).text)[1]
        table = self._get(html.unescape(address), params={"length": self.rows_a_page}).json()
        return [row["id"] for row in table["data"]]

    def ticket_from_list(self, pk: int) -> str:
        return self.ticket_page(pk)

    def create(self, program: Program, texts: list[Text]) -> list[int]:
        (text,) = texts  # It has no way to send several.
        ticket = {
            "queue": self._queue,
            "title": text["subject"],
            "description": text["body"],
            "submitter_email": text["requester"],
            "priority": 3,
        }
        return [program.post("/api/tickets/", ticket)["id"]]
