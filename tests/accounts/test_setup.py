import re
from functools import partial

import pytest

from tests.support.desk import PASSWORD, at_once
from triage.accounts.keys import find_key
from triage.accounts.models import SetupLink, User
from triage.accounts.setup import create_first_admin, issue_setup_token
from triage.errors import Conflict

pytestmark = pytest.mark.django_db


def set_up(client, token, username="first", password=PASSWORD):
    form = {"username": username, "password1": password, "password2": password}
    return client.post(f"/setup/{token}/", form, follow=True)


def test_the_link_makes_an_admin_and_shows_a_key_once(client):
    welcome = set_up(client, issue_setup_token())
    secret = re.search(r"Bearer ([\w-]+)", welcome.text)[1]
    assert (User.objects.get().is_admin, find_key(secret).role) == (True, "intake")
    assert secret not in client.get("/welcome/").text


def test_the_link_works_once_and_no_other_follows(client):
    token = issue_setup_token()
    set_up(client, token)
    assert set_up(client, token, "second").status_code == 404
    assert (User.objects.count(), issue_setup_token()) == (1, None)


def test_only_the_newest_link_works_and_it_is_stored_hashed(client):
    old, new = issue_setup_token(), issue_setup_token()
    assert [client.get(f"/setup/{token}/").status_code for token in (old, new)] == [404, 200]
    assert new not in SetupLink.objects.get().digest


def test_a_weak_password_does_not_spend_the_link(client):
    token = issue_setup_token()
    assert "too common" in set_up(client, token, password="password").text
    assert "Get started" in set_up(client, token).text


def test_the_sign_in_page_points_to_the_link_until_there_is_an_admin(client):
    assert "There is no admin yet" in client.get("/sign-in/").text
    User.objects.create_superuser("first")
    assert "There is no admin yet" not in client.get("/sign-in/").text


@pytest.mark.django_db(transaction=True)
def test_of_two_people_with_one_link_one_becomes_admin():
    create = partial(create_first_admin, token=issue_setup_token(), password=PASSWORD)
    results = at_once(partial(create, username="one"), partial(create, username="two"))
    assert {type(result) for result in results} == {User, Conflict}
