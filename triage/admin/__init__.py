"""Django's admin looks after the plain records: people, departments, the calendar and API keys."""

from django.contrib import admin
from django.contrib.auth.models import Group

from triage.accounts.models import ApiKey, Invitation, User
from triage.admin import checks, erasure, knowledge, mail, replies, webhooks  # noqa: F401
from triage.admin.calendar import CalendarAdmin
from triage.admin.departments import DepartmentAdmin
from triage.admin.invitations import InvitationAdmin
from triage.admin.keys import ApiKeyAdmin
from triage.admin.users import UserAdmin
from triage.criteria.models import Department
from triage.sla.models import Calendar

admin.site.site_header = admin.site.site_title = "Triage"
admin.site.index_title = "Set-up"
admin.site.enable_nav_sidebar = False
admin.site.unregister(Group)
admin.site.register(User, UserAdmin)
admin.site.register(Invitation, InvitationAdmin)
admin.site.register(Department, DepartmentAdmin)
admin.site.register(Calendar, CalendarAdmin)
admin.site.register(ApiKey, ApiKeyAdmin)
