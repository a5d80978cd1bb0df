"""A mail's whole way through running processes: from Dovecot to a ticket to a webhook."""

from tests.support import mail_servers
from tests.support.installation import eventually
from tests.support.mails import mail
from tests.support.webhooks import Receiver, serving

HELP = "help@example.com"
SET_UP = """
from triage.mail.mailboxes import save_mailbox
from triage.webhooks.managing import add_webhook
webhook = Webhook(name="Helpdesk", topics=["ticket.routed"], site_url="http://localhost")
print(add_webhook(webhook=webhook, url={url!r}))
save_mailbox(mailbox=Mailbox(**{mailbox!r}), secret={password!r})
"""


def check_a_mail_is_routed_and_told(installation, client):
    with (
        mail_servers.running_token_endpoint() as tokens,
        mail_servers.running_dovecot(
            accounts={HELP: mail_servers.PASSWORD}, token_url=tokens.url
        ) as dovecot,
        serving(Receiver()) as receiver,
    ):
        dovecot.deliver(HELP, mail(message_id="<1@example.com>"))
        secret = _set_up(installation, dovecot, receiver)
        (request,) = eventually(lambda: receiver.requests)
        (ticket,) = client.tickets(external_id="<1@example.com>")
        assert (ticket["routing"], ticket["department"]) == ("auto", "billing")
        assert request.verify(secret)["data"]["ticket"]["id"] == ticket["id"]
        eventually(lambda: dovecot.count(HELP, "UNSEEN") == 0)


def _set_up(installation, dovecot, receiver):
    """Gives the webhook's secret."""
    mailbox = {
        "address": HELP,
        "imap_host": mail_servers.HOST,
        "imap_port": dovecot.tls_port,
        "certificate": mail_servers.certificate(),
    }
    code = SET_UP.format(url=receiver.url, mailbox=mailbox, password=mail_servers.PASSWORD)
    return installation.shell(code)
