import pytest
from django.core.management import CommandError, call_command

from triage.accounts.keys import find_key
from triage.accounts.models import ApiKey

pytestmark = pytest.mark.django_db


def test_create_key_prints_the_key_and_nothing_else(capsys):
    call_command("create_key", "bot", "--role=agent", "--department=sales", "--review")
    printed = capsys.readouterr()
    key = find_key(printed.out.removesuffix("\n"))
    assert (key.role, key.departments.get().key, key.can_review) == ("agent", "sales", True)
    assert printed.err == ""


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [(["bot", "--department=legal"], "Use one of: billing"), ([" "], "1 to 100 characters")],
)
def test_create_key_refuses_with_advice(arguments, advice):
    with pytest.raises(CommandError, match=advice):
        call_command("create_key", *arguments, "--role=agent")
    assert ApiKey.objects.count() == 0


def test_setup_link_gives_a_working_link_only_until_there_is_an_admin(client, capsys, request):
    call_command("setup_link")
    assert client.get(capsys.readouterr().out.split()[-1]).status_code == 200
    request.getfixturevalue("admin")
    call_command("setup_link")
    assert capsys.readouterr().out == ""
