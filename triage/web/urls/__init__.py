from triage.web.urls import (
    accounts,
    checks,
    criteria,
    desk,
    drafts,
    files,
    knowledge,
    mail,
    publishing,
    quality,
    reports,
    status,
)

AREAS = (
    desk,
    knowledge,
    checks,
    drafts,
    quality,
    reports,
    criteria,
    publishing,
    files,
    mail,
    status,
    accounts,
)

urlpatterns = [pattern for area in AREAS for pattern in area.urlpatterns]
