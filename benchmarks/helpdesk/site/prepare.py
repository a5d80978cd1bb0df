"""Sets django-helpdesk up, with no tickets. Reads names as JSON, and prints the way in."""

import json
import sys

import django
from django.core.management import call_command


def prepare(queues: list[str], agents: list[str]) -> dict[str, object]:
    from django.contrib.auth.models import Permission, User
    from django.test import Client
    from helpdesk.models import Queue
    from rest_framework.authtoken.models import Token

    call_command("migrate", verbosity=0)
    call_command("loaddata", "emailtemplate.json", verbosity=0)
    users = [User.objects.create_user(name, is_staff=True) for name in agents]
    users[0].user_permissions.add(Permission.objects.get(codename="add_ticket"))
    browser = Client()
    browser.force_login(users[0])
    return {
        "queues": {key: Queue.objects.create(title=key, slug=key).pk for key in queues},
        "agents": {user.username: user.pk for user in users},
        "session": browser.cookies["sessionid"].value,
        "token": Token.objects.create(user=users[0]).key,
    }


if __name__ == "__main__":
    django.setup()
    print(json.dumps(prepare(**json.load(sys.stdin))))
