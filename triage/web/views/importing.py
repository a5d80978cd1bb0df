"""Upload a file, say how to read it, and watch it load."""

import tempfile
from pathlib import Path

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_http_methods, require_POST
from django_htmx.http import HttpResponseClientRefresh

from triage.errors import Refused
from triage.files.importing import MB, add_file, change_plan, start_import, undo_import
from triage.files.models import Import
from triage.files.running import advance
from triage.files.wording import headline, small_print, tally
from triage.web.access import PageRequest, admins_only
from triage.web.import_preview import plan_in, preview_context
from triage.web.refusals import showing_refusal

MAX_UPLOAD_MB = 50
# Up to here, the preview is ready sooner than a worker would have noticed the file.
SMALL_FILE_CHUNKS = 1
MOST_LISTED = 50


@never_cache
@require_http_methods(["GET", "POST"])
@admins_only
def imports(request: PageRequest) -> HttpResponse:
    problem = ""
    if request.method == "POST":
        try:
            return redirect(_checked_if_small(_upload(request)))
        except Refused as refusal:
            problem = str(refusal)
    earlier = Import.objects.defer("stored_plan", "stored_survey").reverse()[:MOST_LISTED]
    context = {"imports": earlier, "limit": MAX_UPLOAD_MB, "problem": problem}
    return render(request, "files/imports.html", context)


def _upload(request: PageRequest) -> Import:
    if not (uploads := request.FILES.getlist("file")):
        raise Refused("Choose a file first.")
    if (uploads[0].size or 0) > MAX_UPLOAD_MB * MB:
        raise Refused(
            f"The file is over the limit of {MAX_UPLOAD_MB} MB. "
            "Split it, or load it with the import_tickets command."
        )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "upload"
        with path.open("wb") as copy:
            copy.writelines(uploads[0].chunks())
        return add_file(
            path=path,
            name=uploads[0].name or "upload",
            is_history=request.POST.get("kind") == "history",
            origin=request.POST.get("source", ""),
            by=request.user,
        )


def _checked_if_small(file: Import) -> Import:
    if file.state == Import.State.CHECKING and file.chunks.count() <= SMALL_FILE_CHUNKS:
        advance(file.pk, states=[Import.State.CHECKING])
    return file


@never_cache
@require_GET
@admins_only
def import_page(request: PageRequest, import_id: int) -> HttpResponse:
    file = get_object_or_404(Import, pk=import_id)
    context = {"file": file, "tally": tally(file)}
    if request.htmx:
        if request.GET.get("state") != file.state:
            return HttpResponseClientRefresh()
        return render(request, "files/import.html#progress", context)
    if file.state == Import.State.READY:
        return render(request, "files/preview.html", context | preview_context(file, request.user))
    if result := file.result:
        context |= {"headline": headline(result), "small_print": small_print(result)}
    return render(request, "files/import.html", context)


@require_POST
@admins_only
def plan(request: PageRequest, import_id: int) -> HttpResponse:
    file = get_object_or_404(Import, pk=import_id)
    with showing_refusal(request):
        change_plan(file=file, plan=plan_in(request.POST, file))
        if file.state == Import.State.CHECKING:
            messages.success(request, "The columns are changed. Look it over, then import.")
        elif "start" in request.POST:
            start_import(file=file, by=request.user)
    return redirect(_checked_if_small(file))


@require_POST
@admins_only
def undo(request: PageRequest, import_id: int) -> HttpResponse:
    file = get_object_or_404(Import, pk=import_id)
    with showing_refusal(request):
        undo_import(file=file)
    return redirect(file if file.version_id else "imports")
