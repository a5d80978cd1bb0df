import re
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.http import HttpRequest
from django.urls import URLPattern

from triage.admin.base import RecordAdmin, two_lines, when
from triage.errors import Refused
from triage.mail.mailboxes import require_complete, save_mailbox, try_receiving, try_sending
from triage.mail.models import Mailbox
from triage.web.refusals import showing_refusal

RECEIVING = """Every unread mail in the folder becomes a ticket and is marked as read, as is all
mail that arrives later. Leave the server empty for an address that only sends."""
SENDING = "Agents' replies go out through this server. Leave it empty to only receive."
OAUTH = "For Microsoft 365 and others that take no password. The client secret goes above."


class MailboxForm(forms.ModelForm[Mailbox]):
    secret = forms.CharField(
        label="Password or client secret",
        required=False,
        strip=False,
        max_length=2_000,
        widget=forms.PasswordInput({"autocomplete": "new-password", "class": "vTextField"}),
        help_text="Stored encrypted, and never shown again.",
    )

    class Meta:
        widgets = {"certificate": forms.Textarea({"rows": 3})}
        help_texts = {
            "address": "Customers write to it, and replies come from it.",
            "sender_name": "Shown beside the address, such as Acme Support.",
            "imap_security": "TLS is usually on port 993, and STARTTLS on 143.",
            "smtp_security": "STARTTLS is usually on port 587, and TLS on 465.",
            "username": "Leave it empty if it is the address.",
            "certificate": "Only for a server with a private certificate: its issuer's, as PEM.",
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.encrypted_secret:
            self.fields["secret"].help_text = "One is stored. Leave this empty to keep it."

    def clean_imap_host(self) -> str:
        return _host(self.cleaned_data["imap_host"])

    def clean_smtp_host(self) -> str:
        return _host(self.cleaned_data["smtp_host"])

    def clean_certificate(self) -> str:
        return str(self.cleaned_data["certificate"]).replace("\r\n", "\n")

    def full_clean(self) -> None:
        super().full_clean()
        if self.is_bound and not self.errors:
            try:
                require_complete(self.instance, secret=self.cleaned_data["secret"])
            except Refused as refusal:
                self.add_error(refusal.field, str(refusal))


def _host(name: str) -> str:
    if not re.fullmatch(r"[\w.-]*|[\da-fA-F]*:[\da-fA-F]*:[\da-fA-F:]*", name):
        raise forms.ValidationError("Enter only the server's name, such as mail.example.com.")
    return name.lower()


@admin.register(Mailbox)
class MailboxAdmin(RecordAdmin[Mailbox]):
    introduction = "Mail to these addresses becomes tickets, and agents' replies come from them."
    form = MailboxForm
    actions = None
    ordering = ["address"]
    list_display = ["address", "health", "manage"]
    readonly_fields = ["health"]
    fieldsets = [
        (None, {"fields": ["address", "sender_name", "is_active"]}),
        (
            "Receiving",
            {
                "fields": ["imap_host", "imap_port", "imap_security", "folder"],
                "description": RECEIVING,
            },
        ),
        (
            "Sending",
            {"fields": ["smtp_host", "smtp_port", "smtp_security"], "description": SENDING},
        ),
        ("Signing in", {"fields": ["sign_in", "username", "secret", "certificate"]}),
        ("OAuth 2", {"fields": ["token_url", "client_id", "scope"], "description": OAUTH}),
    ]

    def get_fieldsets(self, request: HttpRequest, obj: Mailbox | None = None) -> Any:
        return [(None, {"fields": ["health"]}), *self.fieldsets] if obj else self.fieldsets

    def get_urls(self) -> list[URLPattern]:
        return [self.button_route("test", _test_connection), *super().get_urls()]

    def save_model(self, request: HttpRequest, obj: Mailbox, form: Any, change: bool) -> None:
        save_mailbox(mailbox=obj, secret=form.cleaned_data["secret"])

    @admin.display(description="State")
    def health(self, mailbox: Mailbox) -> str:
        if not mailbox.is_active:
            return "Switched off"
        if not mailbox.imap_host:
            return "Only sends"
        if not mailbox.checked_at:
            return "Not checked yet"
        if not mailbox.last_error:
            return f"Checked {when(mailbox.checked_at)}"
        return two_lines(f"Failed {when(mailbox.checked_at)}", mailbox.last_error, is_bad=True)

    @admin.display(description="Connection")
    def manage(self, mailbox: Mailbox) -> str:
        return self.button(mailbox, "test", "Test connection")


def _test_connection(request: HttpRequest, mailbox: Mailbox) -> None:
    if mailbox.imap_host:
        with showing_refusal(request):
            unread = try_receiving(mailbox)
            messages.success(request, f"Receiving works. Unread in {mailbox.folder}: {unread:,}.")
    if mailbox.smtp_host:
        with showing_refusal(request):
            try_sending(mailbox)
            messages.success(request, "The SMTP server is ready for replies. Nothing was sent.")
