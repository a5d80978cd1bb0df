from typing import cast

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET, require_POST

from triage.criteria.models import CriteriaVersion, Department
from triage.errors import Refused
from triage.learning.drawing import (
    MOST_CHECKS_A_DAY,
    budget_in_force,
    daily_budget,
    set_daily_budget,
)
from triage.learning.notices import dismiss_notice, open_notices
from triage.reports.confusions import confused_tickets, confusions_for
from triage.reports.growth import accuracy_as_labels_grow
from triage.reports.quality import quality_for, wait_of_newer_model
from triage.tickets.models import TicketQuerySet
from triage.web.access import PageRequest, admins_only, number_in
from triage.web.charts import growth_chart, trade_off_chart
from triage.web.confusions import tabulate
from triage.web.listing import rows_of
from triage.web.refusals import showing_refusal

PAGE_SIZE = 50


@require_GET
def quality(request: PageRequest) -> HttpResponse:
    qualities, steps = quality_for(request.user), accuracy_as_labels_grow(request.user)
    pairs = confusions_for(request.user)
    context = {
        "qualities": qualities,
        "roles": CriteriaVersion.objects.latest().criteria.roles,
        "routing": qualities[0],
        "wait": wait_of_newer_model(),
        "trade_off": trade_off_chart(qualities[0]),
        "steps": steps,
        "growth": growth_chart(steps),
        "pairs": pairs,
        "confusions": tabulate(pairs),
        "budget_in_force": budget_in_force(),
    }
    if request.user.is_admin:
        context |= {
            "notices": open_notices(),
            "budget": daily_budget(),
            "most_checks": MOST_CHECKS_A_DAY,
        }
    return render(request, "quality/quality.html", context)


@require_GET
def confusion(request: PageRequest) -> HttpResponse:
    suggested, chosen = (
        get_object_or_404(Department, pk=number_in(request.GET.get(name)))
        for name in ("suggested", "chosen")
    )
    tickets = confused_tickets(request.user, suggested=suggested, chosen=chosen)
    page = Paginator(tickets, PAGE_SIZE).get_page(request.GET.get("page"))
    context = {
        "suggested": suggested,
        "chosen": chosen,
        "page": page,
        "tickets": rows_of(cast(TicketQuerySet, page.object_list)),
    }
    return render(request, "quality/confusion.html", context)


@require_POST
@admins_only
def set_budget(request: PageRequest) -> HttpResponse:
    with showing_refusal(request):
        checks, later = (number_in(request.POST.get(name)) for name in ("checks", "once_certified"))
        if checks is None or later is None:
            raise Refused("Spot checks a day must be a whole number. 0 turns them off.")
        set_daily_budget(checks=checks, once_certified=later)
        messages.success(request, "The budget is saved." if checks else "Spot checks are off.")
    return redirect("quality")


@require_POST
@admins_only
def dismiss(request: PageRequest) -> HttpResponse:
    dismiss_notice(notice_id=number_in(request.POST.get("notice")) or 0)
    return HttpResponse()
