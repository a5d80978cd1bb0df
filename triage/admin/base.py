"""What the admin's pages share."""

from collections.abc import Callable
from datetime import datetime
from typing import Any, TypeVar

from django import forms
from django.conf import settings
from django.contrib import admin, messages
from django.contrib.humanize.templatetags.humanize import naturaltime
from django.db.models import Model
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html
from django.utils.text import capfirst
from django.views.decorators.http import require_POST

from triage.errors import Conflict
from triage.web.access import PageRequest
from triage.web.refusals import showing_refusal

M = TypeVar("M", bound=Model)

CHECKLIST = forms.CheckboxSelectMultiple({"class": "checklist"})


class RecordAdmin(admin.ModelAdmin[M]):
    """Nothing is deleted here, because tickets' history names these records."""

    change_list_template = "admin/records.html"
    show_facets = admin.ShowFacets.NEVER
    introduction = ""

    def has_delete_permission(self, request: HttpRequest, obj: M | None = None) -> bool:
        return False

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        heading = {"title": capfirst(self.opts.verbose_name_plural), "intro": self.introduction}
        return super().changelist_view(request, heading | (extra_context or {}))

    def url(self, page: str, *args: object) -> str:
        return reverse(f"admin:{self._name_of(page)}", args=args)

    def button(self, record: M, action: str, label: str) -> str:
        """Posts the list's own form, with its CSRF token, to the record's `button_route`."""
        html = '<button formaction="{}" aria-label="{}: {}">{}</button>'
        return format_html(html, self.url(action, record.pk), label, record, label)

    def link(self, record: M, address: str, label: str) -> str:
        return format_html('<a href="{}" aria-label="{}: {}">{}</a>', address, label, record, label)

    def page(self, request: HttpRequest, template: str, title: str, **context: Any) -> HttpResponse:
        context |= self.admin_site.each_context(request) | {"title": title}
        return TemplateResponse(request, template, context)

    def button_route(self, action: str, act: Callable[[PageRequest, M], None]) -> URLPattern:
        @require_POST
        def view(request: Any, pk: int) -> HttpResponse:
            with showing_refusal(request):
                act(request, self._listed(request, pk))
            return redirect(self.url("changelist"))

        return self.route(action, view)

    def route(self, page: str, view: Callable[..., HttpResponse]) -> URLPattern:
        return path(f"<int:pk>/{page}/", self.admin_site.admin_view(view), name=self._name_of(page))

    def _listed(self, request: HttpRequest, pk: int) -> M:
        if not (record := self.get_queryset(request).filter(pk=pk).first()):
            raise Conflict(f"That {self.opts.verbose_name} is no longer in this list.")
        return record

    def _name_of(self, page: str) -> str:
        return f"{self.opts.app_label}_{self.opts.model_name}_{page}"


def show_once(request: HttpRequest, advice: str, secret: str) -> None:
    html = "{} It is not shown again. <code>{}</code>"
    messages.warning(request, format_html(html, advice, secret))


def link_to(request: HttpRequest, page: str, token: str) -> str:
    """The admin may be on localhost, where a colleague is not."""
    return request.build_absolute_uri(settings.PUBLIC_URL + reverse(page, args=[token]))


def some_of(names: list[str], most: int = 4) -> str:
    more = len(names) - most
    return ", ".join(names) if more <= 1 else f"{', '.join(names[:most])} and {more} more"


def two_lines(first: str, second: str, *, is_bad: bool = False) -> str:
    html = '<strong class="bad">{}</strong> <small>{}</small>' if is_bad else "{} <small>{}</small>"
    return format_html(html, first, second)


def when(moment: datetime | None) -> str:
    words = str(naturaltime(moment)) if moment else "never"
    return "just now" if words == "now" else words
