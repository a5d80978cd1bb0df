"""Django's admin looks after the plain records. Importing a module registers its pages."""

from django.contrib import admin
from django.contrib.auth.models import Group

from triage.admin import (  # noqa: F401
    calendar,
    checks,
    deliveries,
    departments,
    erasure,
    invitations,
    keys,
    knowledge,
    mail,
    replies,
    users,
    webhooks,
)

admin.site.site_header = admin.site.site_title = "Triage"
admin.site.index_title = "Set-up"
admin.site.enable_nav_sidebar = False
admin.site.unregister(Group)
