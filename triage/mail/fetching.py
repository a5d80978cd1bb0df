"""One check of a mailbox. A mail is marked as read only after its ticket is committed."""

import imaplib
import logging
import time
from functools import partial

from triage.background import in_background
from triage.errors import Refused
from triage.heartbeat import heartbeat
from triage.logs import log_without_message
from triage.mail.failures import explained
from triage.mail.folder import Folder
from triage.mail.models import Mailbox
from triage.mail.receiving import Erased, receive_mail
from triage.mail.schedule import LEASE, release, renew, still_leased

logger = logging.getLogger(__name__)

# SQLite's waiting writers poll for the lock, and would never find it free.
PAUSE_SECONDS = 0.01


def check_in_background(mailbox: Mailbox) -> None:
    """On a thread of its own, so that a slow server holds up no ticket and no other mailbox."""
    in_background(partial(check_mailbox, mailbox), name="mail")


def check_mailbox(mailbox: Mailbox) -> None:
    """Takes a mailbox that `claim_due` gave."""
    try:
        with heartbeat(lambda: renew(mailbox), every=LEASE / 3):
            left = _take_all(mailbox)
    except Refused as refusal:
        release(mailbox, error=str(refusal), back_off=True)
    except Exception as error:
        name = log_without_message(logger, error)
        release(mailbox, error=f"The check failed ({name}). The log says where.", back_off=True)
    else:
        release(mailbox, error=_say_left(left), back_off=False)


def _take_all(mailbox: Mailbox) -> list[int]:
    """Gives the UIDs of the mails that could not be taken."""
    left = []
    with explained("The IMAP server failed while mail was being read"), Folder(mailbox) as folder:
        # Someone may have opened a new mail in their own program, so unread ones are not enough.
        arrived = folder.after(_last_uid(mailbox, folder))
        for uid in sorted(arrived | folder.unread()):
            if not still_leased(mailbox).exists():
                break  # An admin has changed the mailbox, or another worker has taken over.
            is_taken = _take(uid, folder, mailbox)
            folder.mark(uid, is_read=is_taken)
            if not is_taken:
                left.append(uid)
            if uid in arrived:
                still_leased(mailbox).update(last_uid=uid)
            time.sleep(PAUSE_SECONDS)
    return left


def _last_uid(mailbox: Mailbox, folder: Folder) -> int:
    """In a folder that is new to us, or was numbered anew, only what is unread counts."""
    if folder.uid_validity == mailbox.uid_validity:
        return mailbox.last_uid
    newest = folder.newest()
    still_leased(mailbox).update(uid_validity=folder.uid_validity, last_uid=newest)
    return newest


def _take(uid: int, folder: Folder, mailbox: Mailbox) -> bool:
    try:
        if raw := folder.fetch(uid):
            receive_mail(raw=raw, by=mailbox)
        return raw is not None
    except Erased:
        return True
    except Exception as error:  # Whatever is wrong with this mail, the next must be read.
        log_without_message(logger, error)
        if isinstance(error, OSError | imaplib.IMAP4.abort):
            folder.reconnect()  # Servers hang up over a mail that they cannot read themselves.
        return False


def _say_left(uids: list[int]) -> str:
    if not uids:
        return ""
    return (
        f"Mails that could not be taken: {len(uids):,}, the first with UID {uids[0]}. "
        "They stay unread and are tried again. The log says why."
    )
