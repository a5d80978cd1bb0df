from django.core.validators import MaxValueValidator, MinValueValidator, URLValidator
from django.db import models
from django.utils import timezone

from triage.tickets.models import Message, Ticket
from triage.tickets.requesters import requester_address

PORTS = [MinValueValidator(1), MaxValueValidator(65_535)]


class Security(models.TextChoices):
    TLS = "tls", "TLS"
    STARTTLS = "starttls", "STARTTLS"
    NONE = "none", "A plain relay: no encryption and no sign-in"


class SignIn(models.TextChoices):
    PASSWORD = "password", "Password"
    OAUTH = "oauth", "OAuth 2 client credentials"


class MailboxQuerySet(models.QuerySet["Mailbox"]):
    def receiving(self) -> "MailboxQuerySet":
        return self.filter(is_active=True).exclude(imap_host="")

    def sending(self) -> "MailboxQuerySet":
        return self.filter(is_active=True).exclude(smtp_host="").order_by("pk")


class Mailbox(models.Model):
    """An address that customers write to, and that replies come from."""

    address = models.EmailField(unique=True)
    sender_name = models.CharField(max_length=100, blank=True)
    is_active = models.BooleanField("switched on", default=True)

    imap_host = models.CharField("IMAP server", max_length=253, blank=True)
    imap_port = models.PositiveIntegerField("IMAP port", default=993, validators=PORTS)
    imap_security = models.CharField(
        "IMAP security", max_length=10, choices=Security.choices[:2], default=Security.TLS
    )
    folder = models.CharField(max_length=200, default="INBOX")

    smtp_host = models.CharField("SMTP server", max_length=253, blank=True)
    smtp_port = models.PositiveIntegerField("SMTP port", default=587, validators=PORTS)
    smtp_security = models.CharField(
        "SMTP security", max_length=10, choices=Security, default=Security.STARTTLS
    )

    sign_in = models.CharField(max_length=10, choices=SignIn, default=SignIn.PASSWORD)
    username = models.CharField(max_length=254, blank=True)
    encrypted_secret = models.TextField(blank=True, help_text="The password or client secret.")
    token_url = models.CharField(
        "token URL",
        max_length=500,
        blank=True,
        validators=[URLValidator(["https"], message="Enter an address that starts with https://.")],
    )
    client_id = models.CharField("client ID", max_length=200, blank=True)
    scope = models.CharField(max_length=500, blank=True)
    certificate = models.TextField("trusted certificate", blank=True)

    lease = models.UUIDField(null=True)
    next_check_at = models.DateTimeField(default=timezone.now, help_text="Or the lease's end.")
    checked_at = models.DateTimeField(null=True)
    failures = models.PositiveIntegerField(default=0, help_text="Checks that failed in a row.")
    last_error = models.TextField(blank=True)
    uid_validity = models.BigIntegerField(null=True, help_text="Names the folder's numbering.")
    last_uid = models.BigIntegerField(default=0, help_text="Any later mail is new, even if read.")

    objects = MailboxQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "mailboxes"

    def __str__(self) -> str:
        return self.address

    @property
    def source(self) -> str:
        return f"mail:{self.pk}"

    @property
    def login(self) -> str:
        return self.username or self.address

    def is_named_by(self, person: str) -> bool:
        return requester_address(person) == self.address.casefold()


class MailManager(models.Manager["Mail"]):
    def get_queryset(self) -> models.QuerySet["Mail"]:
        return super().get_queryset().defer("raw")


class Mail(models.Model):
    """A received mail: a ticket's first, or a later one, whose text is its `follow_up`."""

    ticket = models.ForeignKey(Ticket, models.CASCADE, related_name="mails")
    follow_up = models.OneToOneField(Message, models.CASCADE, null=True, related_name="mail")
    mailbox = models.ForeignKey(Mailbox, models.PROTECT, null=True, help_text="Empty by the API.")
    source = models.CharField(max_length=120)
    digest = models.CharField(max_length=64)
    created_at = models.DateTimeField(default=timezone.now)

    message_id = models.CharField("Message-ID", max_length=255, db_index=True)
    references = models.JSONField(default=list)
    sender = models.TextField(blank=True)
    reply_to = models.TextField(blank=True)
    subject = models.TextField(blank=True)
    is_automatic = models.BooleanField(default=False)
    is_from_form = models.BooleanField(default=False)
    is_bounce = models.BooleanField(default=False)
    is_shortened = models.BooleanField(default=False)
    raw = models.BinaryField()

    objects = MailManager()

    class Meta:
        ordering = ["id"]
        base_manager_name = "objects"
        constraints = [models.UniqueConstraint(fields=["digest", "source"], name="one_mail_once")]

    def __str__(self) -> str:
        return f"Mail on #{self.ticket_id}"


class AttachmentManager(models.Manager["Attachment"]):
    def get_queryset(self) -> models.QuerySet["Attachment"]:
        return super().get_queryset().defer("content")


class Attachment(models.Model):
    mail = models.ForeignKey(Mail, models.CASCADE, related_name="attachments")
    name = models.CharField(max_length=200)
    size = models.PositiveIntegerField()
    content = models.BinaryField()

    objects = AttachmentManager()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name


class ErasedMail(models.Model):
    """All that is left of an erased mail, so that it is not taken from the mailbox again."""

    digest = models.CharField(max_length=64, primary_key=True)

    def __str__(self) -> str:
        return "Erased mail"
