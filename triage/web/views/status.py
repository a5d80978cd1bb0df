from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET

from triage.operations.figures import Figures
from triage.web.access import PageRequest, admins_only
from triage.web.findings import findings_from


@require_GET
@admins_only
def status(request: PageRequest) -> HttpResponse:
    figures = Figures()
    findings = findings_from(figures)
    context = {
        "figures": figures,
        "findings": findings,
        "problems": sum(bool(finding.advice) for finding in findings),
        "typical": figures.judgment_seconds(0.5),
        "slow": figures.judgment_seconds(0.95),
    }
    return render(request, "status.html#report" if request.htmx else "status.html", context)
