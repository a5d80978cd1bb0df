from datetime import timedelta

from axes.models import AccessAttempt, AccessLog
from django.conf import settings
from django.contrib.sessions.models import Session
from django.test import Client
from django.utils import timezone

from tests.support.desk import PASSWORD, signed_in
from triage.operations.tasks import clear_sessions


def sign_in(username, password=PASSWORD, **fields):
    return Client().post("/sign-in/", {"username": username, "password": password, **fields})


def lock_out(username):
    return [sign_in(username, "wrong").status_code for _ in range(5)]


def test_signing_in_returns_to_the_page_asked_for_but_never_to_another_site(agent):
    assert sign_in("agent", next="/review/").url == "/review/"
    assert sign_in("agent", next="https://example.com/").url == "/"


def test_five_wrong_passwords_pause_that_user_for_a_while(agent, teammate, time_machine):
    assert lock_out("agent") == [200, 200, 200, 200, 429]
    assert "Too many tries" in sign_in("agent").text
    assert sign_in("teammate").status_code == 302
    time_machine.move_to(timezone.now() + timedelta(minutes=16))
    assert sign_in("agent").status_code == 302


def test_expired_sessions_and_old_wrong_passwords_are_not_kept(agent, teammate, time_machine):
    sign_in("agent")
    sign_in("nobody", "wrong")
    time_machine.move_to(timezone.now() + timedelta(seconds=settings.SESSION_COOKIE_AGE + 1))
    current = sign_in("teammate").client.session.session_key
    clear_sessions()
    assert [session.pk for session in Session.objects.all()] == [current]
    assert AccessAttempt.objects.count() == AccessLog.objects.count() == 0


def test_an_admin_can_lift_the_pause(agent, admin):
    lock_out("agent")
    form = {"action": "unlock", "_selected_action": agent.pk}
    signed_in(admin).post("/admin/accounts/user/", form)
    assert sign_in("agent").status_code == 302


def test_a_deactivated_user_is_signed_out_and_stays_out(agent):
    client = signed_in(agent)
    agent.is_active = False
    agent.save()
    assert client.get("/").url.startswith("/sign-in/")
    assert sign_in("agent").context["form"].errors


def test_nul_in_a_username_is_only_a_wrong_username(db):
    assert sign_in("a\0b").context["form"].errors


def test_a_user_changes_their_password_and_signs_out(agent):
    client, new = signed_in(agent), "staple on the stairs"
    form = {"old_password": PASSWORD, "new_password1": new, "new_password2": new}
    assert "Your password was changed." in client.post("/password/", form, follow=True).text
    client.post("/sign-out/")
    assert client.get("/").url.startswith("/sign-in/")
    assert (sign_in("agent").status_code, sign_in("agent", new).status_code) == (200, 302)
