"""Downloads of what came by mail. The browser is never allowed to show them."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from triage.mail.models import Attachment, Mail
from triage.web.access import PageRequest, ticket_in_a_visible_thread


@require_safe
@never_cache
def original(request: PageRequest, mail_id: int) -> HttpResponse:
    mail = get_object_or_404(Mail, pk=mail_id)
    ticket_in_a_visible_thread(request, mail.ticket_id)
    return _download(f"ticket-{mail.ticket_id}-mail-{mail.pk}.eml", mail.raw)


@require_safe
@never_cache
def attachment(request: PageRequest, attachment_id: int) -> HttpResponse:
    found = get_object_or_404(Attachment, pk=attachment_id)
    # Not `found.mail`, which would read the whole raw message.
    ticket_in_a_visible_thread(request, get_object_or_404(Mail, pk=found.mail_id).ticket_id)
    return _download(found.name, found.content)


def _download(name: str, content: bytes | memoryview) -> HttpResponse:
    headers = {
        "Content-Disposition": content_disposition_header(as_attachment=True, filename=name),
        "Content-Security-Policy": "default-src 'none'; sandbox",
    }
    return HttpResponse(content, content_type="application/octet-stream", headers=headers)
