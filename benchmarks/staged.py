"""The requests of benchmarks.web that need something which the desk does not keep."""

import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from email.message import EmailMessage
from functools import partial

import httpx

from benchmarks.addresses import ANONYMOUS, TICKET, Actions, visit
from benchmarks.desk import Desk
from triage.accounts.links import invite, issue_password_link
from triage.accounts.models import Invitation, PasswordLink, User
from triage.mail.models import Attachment, Mailbox


@contextmanager
def staged(client: httpx.Client, desk: Desk) -> Iterator[Actions]:
    """The desk removes the new tickets, and this removes the rest."""
    with ExitStack() as stack:
        yield _links(client, stack) | _mail(client, stack) | _import(client, desk, stack)


def _links(client: httpx.Client, stack: ExitStack) -> Actions:
    admin, solo = (User.objects.get(username=name) for name in ("admin", "solo"))
    join = invite(invitation=(invitation := Invitation()), by=admin)
    stack.callback(invitation.delete)
    reset = issue_password_link(user=solo, by=admin)
    stack.callback(PasswordLink.objects.filter(user=solo).delete)
    return {
        "An invitation's page": partial(visit, client, "GET", f"/join/{join}/", ANONYMOUS),
        "A password link's page": partial(visit, client, "GET", f"/reset/{reset}/", ANONYMOUS),
    }


def _mail(client: httpx.Client, stack: ExitStack) -> Actions:
    def send_mail() -> int:
        mail = EmailMessage()
        mail["From"], mail["Subject"] = f"{uuid.uuid4().hex}@example.com", TICKET["subject"]
        mail.set_content(TICKET["body"])
        mail.add_attachment(bytes(100_000), "application", "pdf", filename="bill.pdf")
        response = client.post("/api/v1/mail/", content=mail.as_bytes(), headers=raw)
        return int(response.raise_for_status().json()["id"])

    def add(part: str, body: dict[str, str]) -> Callable[[], object]:
        return lambda: client.post(f"/api/v1/tickets/{pk}/{part}/", json=body).raise_for_status()

    # No worker runs, so no reply is sent. The address is the benchmark's own.
    mailbox = Mailbox.objects.create(
        address=f"{uuid.uuid4().hex}@example.com",
        smtp_host=client.base_url.host,
        smtp_port=client.base_url.port or 0,
    )
    stack.callback(mailbox.delete)
    raw = {"Content-Type": "message/rfc822"}
    pk, get = send_mail(), partial(visit, client, "GET", headers=None)
    attachment = Attachment.objects.get(mail__ticket=pk)
    return {
        "API: send a mail": send_mail,
        "Download a mail": partial(get, f"/mail/{attachment.mail_id}/original/"),
        "Download an attachment": partial(get, f"/attachments/{attachment.pk}/"),
        "Judge again": partial(visit, client, "POST", f"/tickets/{pk}/retry/", None),
        "API: label a ticket": add("labels", {"department": "billing"}),
        "API: add a follow-up": add("messages", {"body": TICKET["body"]}),
        "API: add a note": add("notes", {"body": "Called them."}),
        "Write a reply": lambda: visit(
            client, "POST", f"/tickets/{pk}/reply/", None, {"text": f"Refund {uuid.uuid4()}."}
        ),
    }


def _import(client: httpx.Client, desk: Desk, stack: ExitStack) -> Actions:
    def upload() -> str:
        rows = "".join(f"{uuid.uuid4()},{TICKET['body']}\n" for _ in range(100))
        files = {"file": ("tickets.csv", f"subject,body\n{rows}".encode())}
        return client.post("/import/", files=files, headers=desk.admin_headers).headers["Location"]

    def undo(page: str) -> None:
        visit(client, "POST", f"{page}undo/", desk.admin_headers)

    stack.callback(undo, page := upload())
    return {
        "Admin: an import's preview": partial(visit, client, "GET", page, desk.admin_headers),
        "Admin: upload 100 rows, then undo": lambda: undo(upload()),
    }
