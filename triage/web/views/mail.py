"""Downloads of what came by mail. The browser is never allowed to show them."""

from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from triage.mail.models import Attachment, Mail
from triage.tickets.visibility import of_a_visible_ticket
from triage.web.access import PageRequest


@require_safe
@never_cache
def original(request: PageRequest, mail_id: int) -> HttpResponse:
    mail = get_object_or_404(_visible_mails(request), pk=mail_id)
    return _download(f"ticket-{mail.ticket_id}-mail-{mail.pk}.eml", mail.raw)


@require_safe
@never_cache
def attachment(request: PageRequest, attachment_id: int) -> HttpResponse:
    is_visible = Exists(_visible_mails(request).filter(pk=OuterRef("mail")))
    found = get_object_or_404(Attachment, is_visible, pk=attachment_id)
    return _download(found.name, found.content)


def _visible_mails(request: PageRequest) -> QuerySet[Mail]:
    return Mail.objects.filter(of_a_visible_ticket(request.user))


def _download(name: str, content: bytes | memoryview) -> HttpResponse:
    headers = {
        "Content-Disposition": content_disposition_header(as_attachment=True, filename=name),
        "Content-Security-Policy": "default-src 'none'; sandbox",
    }
    return HttpResponse(content, content_type="application/octet-stream", headers=headers)
