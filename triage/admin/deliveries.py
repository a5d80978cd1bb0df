"""The log of what webhooks were sent."""

from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, reverse
from django.utils import timezone
from django.utils.html import format_html
from django.views.decorators.http import require_POST

from triage.admin.base import RecordAdmin, two_lines, when
from triage.web.refusals import showing_refusal
from triage.webhooks import managing
from triage.webhooks.models import Delivery


@admin.register(Delivery)
class DeliveryAdmin(RecordAdmin[Delivery]):
    introduction = (
        f"What webhooks were sent in the last {managing.KEPT_FOR.days} days. "
        "A delivery that fails is tried again for about a day."
    )
    list_display = ["about", "receiver", "happened_at", "attempts", "health", "manage"]
    list_display_links = None
    list_filter = ["state", "webhook", "topic"]
    list_per_page = 50
    list_select_related = ["webhook"]
    ordering = ["-id"]
    show_full_result_count = False
    actions = ["resend_selected"]

    def get_urls(self) -> list[URLPattern]:
        return [self.route("resend", require_POST(self.resend)), *super().get_urls()]

    def get_fields(self, request: HttpRequest, obj: Delivery | None = None) -> list[Any]:
        return self.list_display[:-1]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Delivery | None = None) -> bool:
        return False

    @admin.display(description="event")
    def about(self, delivery: Delivery) -> str:
        title = delivery.get_topic_display()
        if pk := delivery.ticket_id:
            title = format_html('<a href="{}">{} #{}</a>', reverse("ticket", args=[pk]), title, pk)
        return two_lines(title, str(delivery))

    @admin.display(description="webhook")
    def receiver(self, delivery: Delivery) -> str:
        return delivery.webhook.name

    @admin.display(description="status")
    def health(self, delivery: Delivery) -> str:
        state = delivery.get_state_display()
        if delivery.next_try_at and delivery.next_try_at > timezone.now():
            state += f", next try {when(delivery.next_try_at)}"
        answer = f"{delivery.answer} ({when(delivery.tried_at)})" if delivery.answer else ""
        return two_lines(state, answer, is_bad=delivery.state == Delivery.State.FAILED)

    @admin.display(description="actions")
    def manage(self, delivery: Delivery) -> str:
        return self.button(delivery, "resend", "Resend")

    def resend(self, request: HttpRequest, pk: int) -> HttpResponse:
        """Leads back to the same filters and page of the log."""
        self.resend_selected(request, Delivery.objects.filter(pk=pk))
        query = request.headers.get("Referer", "").partition("?")[2]
        return redirect(f"{self.url('changelist')}?{query}")

    @admin.action(description="Resend the selected deliveries")
    def resend_selected(self, request: HttpRequest, chosen: QuerySet[Delivery]) -> None:
        with showing_refusal(request):
            messages.success(request, f"Queued to resend: {managing.resend(deliveries=chosen):,}.")
