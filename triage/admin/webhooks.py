"""Webhooks: where they send, how they fare, and their secrets."""

from datetime import timedelta
from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import URLPattern, reverse
from django.utils.html import format_html

from triage.admin.base import RecordAdmin, show_once, some_of, two_lines, when
from triage.admin.webhook_form import WebhookForm
from triage.errors import Refused
from triage.web.access import PageRequest
from triage.webhooks import managing
from triage.webhooks.models import Delivery, Topic, Webhook
from triage.webhooks.signing import OLD_SECRET_LASTS


@admin.register(Webhook)
class WebhookAdmin(RecordAdmin[Webhook]):
    introduction = (
        "Tell your helpdesk, a Slack channel or any other program when a ticket is routed, "
        "needs review or runs late. Add a webhook, then send it a test."
    )
    change_list_template = "admin/webhooks.html"
    form = WebhookForm
    fields = ["name", "format", "url", "topics", "departments", "priorities", "is_on"]
    radio_fields = {"format": admin.VERTICAL}
    list_display = ["name", "sends_to", "events", "health", "manage"]
    actions = None

    def get_queryset(self, request: HttpRequest) -> QuerySet[Webhook]:
        return Webhook.objects.prefetch_related("departments")

    def get_urls(self) -> list[URLPattern]:
        return [
            self.button_route("test", self.test),
            self.route("rotating", self.ask_to_rotate),
            self.button_route("rotate", self.rotate),
            *super().get_urls(),
        ]

    def get_fields(self, request: HttpRequest, obj: Webhook | None = None) -> list[Any]:
        return [*self.fields, "last_failure"] if obj and obj.failed_at else self.fields

    def get_readonly_fields(self, request: HttpRequest, obj: Webhook | None = None) -> list[str]:
        return ["format", "last_failure"] if obj else []

    def has_delete_permission(self, request: HttpRequest, obj: Webhook | None = None) -> bool:
        return True  # No ticket's history names a webhook.

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django would list every delivery."""
        deliveries = Delivery.objects.filter(webhook__in=objs).count()
        return [str(each) for each in objs], {"deliveries": deliveries}, set(), []

    def save_model(self, request: HttpRequest, obj: Webhook, form: Any, change: bool) -> None:
        url, obj.site_url = form.cleaned_data["url"], request.build_absolute_uri("/").rstrip("/")
        if change:
            fields = {"site_url", *form.changed_data} - {"url", "departments"}
            managing.change_webhook(webhook=obj, fields=fields, url=url)
        elif secret := managing.add_webhook(webhook=obj, url=url):
            show_once(request, "Copy this signing secret to the receiver now.", secret)

    @admin.display(description="sends to")
    def sends_to(self, webhook: Webhook) -> str:
        return two_lines(webhook.host, "Signed JSON" if webhook.is_signed else "Slack message")

    @admin.display
    def events(self, webhook: Webhook) -> str:
        departments = some_of([each.name for each in webhook.departments.all()])
        only = "; ".join(filter(None, [departments, ", ".join(webhook.priorities)]))
        topics = ", ".join(Topic(topic).label for topic in webhook.topics)
        return two_lines(topics, f"Only {only}" if only else "All tickets")

    @admin.display(description="status")
    def health(self, webhook: Webhook) -> str:
        failure = self.last_failure(webhook) if webhook.is_failing else ""
        if not webhook.is_on:
            return two_lines("Off", failure)
        if failure:
            return two_lines("Failing", failure, is_bad=True)
        if webhook.succeeded_at:
            return two_lines("Working", f"Delivered {when(webhook.succeeded_at)}")
        return "Nothing sent yet"

    @admin.display
    def last_failure(self, webhook: Webhook) -> str:
        return f"{webhook.failure} ({when(webhook.failed_at)})"

    @admin.display(description="actions")
    def manage(self, webhook: Webhook) -> str:
        log = f"{reverse('admin:webhooks_delivery_changelist')}?webhook__id__exact={webhook.pk}"
        rotate = self.link(webhook, self.url("rotating", webhook.pk), "Rotate secret")
        return format_html(
            "{} {} {}",
            self.button(webhook, "test", "Send a test"),
            self.link(webhook, log, "Deliveries"),
            rotate if webhook.is_signed else "",
        )

    def test(self, request: PageRequest, webhook: Webhook) -> None:
        answer = managing.send_test(webhook=webhook)
        if not answer.is_success:
            raise Refused(f"The test of “{webhook}” failed. {answer.words}")
        messages.success(request, f"“{webhook}” took the test: {answer.words}.")

    def ask_to_rotate(self, request: HttpRequest, pk: int) -> HttpResponse:
        webhook = get_object_or_404(Webhook, pk=pk)
        title, hours = f"Rotate the secret of {webhook}?", OLD_SECRET_LASTS // timedelta(hours=1)
        return self.page(request, "admin/rotate.html", title, webhook=webhook, hours=hours)

    def rotate(self, request: PageRequest, webhook: Webhook) -> None:
        secret = managing.rotate_secret(webhook=webhook)
        self.log_change(request, webhook, "Rotated the secret.")
        show_once(request, "Copy the new signing secret to the receiver now.", secret)
