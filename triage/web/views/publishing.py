from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods

from triage.criteria.changes import describe_changes
from triage.criteria.checking import checked
from triage.criteria.definition import Criteria
from triage.criteria.drafts import discard_draft, load_draft
from triage.criteria.lint import advice_for
from triage.criteria.models import CriteriaVersion, Draft
from triage.errors import Refused
from triage.replay.rejudging import count_untouched, order_rejudge, rejudge_progress
from triage.replay.starting import forget_replay
from triage.reports.starters import losing_starters
from triage.routing.publishing import departments_retired_by, publish
from triage.web.access import PageRequest, admins_only, number_in
from triage.web.editing import address
from triage.web.views.replaying import replay_context


@require_http_methods(["GET", "POST"])
@admins_only
def publish_page(request: PageRequest) -> HttpResponse:
    try:
        draft, published = checked(load_draft(request.user)), CriteriaVersion.objects.latest()
        if not any(describe_changes(published.criteria, draft)):
            raise Refused("There is nothing to publish: the draft matches the published criteria.")
        if request.method == "POST":
            return _publish(request, draft)
        return _confirm(request, draft, published)
    except Refused as refusal:
        messages.error(request, str(refusal))
        return redirect("criteria")


def _confirm(request: PageRequest, draft: Criteria, published: CriteriaVersion) -> HttpResponse:
    context = {
        "draft": draft,
        "published": published,
        "changes": list(describe_changes(published.criteria, draft)),
        "advice": advice_for(draft),
        "retiring": departments_retired_by(draft),
        "losing_starters": losing_starters(published.criteria, draft),
        "is_stale": Draft.objects.filter(owner=request.user).exclude(based_on=published).exists(),
        "untouched": count_untouched(),
        "rejudge": rejudge_progress(),
        "is_hosted": settings.BACKEND != "local",
        **replay_context(request, draft),
    }
    return render(request, "criteria/publish.html", context)


def _publish(request: PageRequest, draft: Criteria) -> HttpResponse:
    seen = get_object_or_404(CriteriaVersion, number=number_in(request.POST.get("after")))
    retiring = departments_retired_by(draft)
    heirs = {old.key: request.POST.get(address("heir", old.key)) for old in retiring}
    version = publish(
        criteria=draft,
        after=seen.number,
        moves={old: heir for old, heir in heirs.items() if heir},
        by=request.user,
    )
    discard_draft(owner=request.user)
    forget_replay(owner=request.user)
    if "rejudge" in request.POST:
        order_rejudge(version=version)
    messages.success(request, f"{version} is published. New tickets are judged by it.")
    return redirect("versions" if "rejudge" in request.POST else "criteria")
