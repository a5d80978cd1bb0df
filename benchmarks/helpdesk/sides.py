"""What a person or a program asks of each product. Each page gives the ids that it shows."""

import html
import re

import httpx

from benchmarks.helpdesk.installing import UNSORTED, Helpdesk

Text = dict[str, str]


class Side:
    """One product's server. A browser sends no API key, and a program sends no cookie."""

    def __init__(self, address: str, *, cookie: str, authorization: str) -> None:
        self._address, self._authorization = address, authorization
        self._browser = self._client({"Cookie": cookie})

    def program(self) -> httpx.Client:
        return self._client({"Authorization": self._authorization})

    def _client(self, headers: dict[str, str]) -> httpx.Client:
        limits = httpx.Limits(keepalive_expiry=None)
        return httpx.Client(
            base_url=self._address, headers=headers, limits=limits, timeout=120, trust_env=False
        )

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

    def create(self, program: httpx.Client, texts: list[Text]) -> list[int]:
        if len(texts) == 1:
            return [program.post("/api/v1/tickets/", json=texts[0]).raise_for_status().json()["id"]]
        answer = program.post("/api/v1/tickets/bulk/", json={"tickets": texts}).raise_for_status()
        return [each["ticket"]["id"] for each in answer.json()["results"]]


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

    def create(self, program: httpx.Client, texts: list[Text]) -> list[int]:
        (text,) = texts  # It has no way to send several.
        ticket = {
            "queue": self._queue,
            "title": text["subject"],
            "description": text["body"],
            "submitter_email": text["requester"],
            "priority": 3,
        }
        return [program.post("/api/tickets/", json=ticket).raise_for_status().json()["id"]]
