"""Django's admin looks after the plain records: people and API keys."""

from django.contrib import admin
from django.contrib.auth.models import Group

from triage.accounts.models import ApiKey, User
from triage.admin.keys import ApiKeyAdmin
from triage.admin.users import UserAdmin

admin.site.site_header = admin.site.site_title = "Triage"
admin.site.index_title = "People and keys"
admin.site.enable_nav_sidebar = False
admin.site.unregister(Group)
admin.site.register(User, UserAdmin)
admin.site.register(ApiKey, ApiKeyAdmin)
