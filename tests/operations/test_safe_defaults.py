import runpy

import pytest
from django.core.management import call_command
from django.core.management.base import SystemCheckError
from django.test import Client

from tests.support.desk import PASSWORD
from tests.support.installation import ROOT

SETTINGS = str(ROOT / "triage" / "settings.py")
STRONG = "0123456789abcdef" * 4
PUBLIC = "https://triage.example.com"


@pytest.fixture
def configure(settings, monkeypatch):
    """Runs the real settings under these variables, and puts the outcome in force."""

    def run(**variables):
        before = runpy.run_path(SETTINGS)
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        for name, value in runpy.run_path(SETTINGS).items():
            if name.isupper() and value != before.get(name):
                setattr(settings, name, value)

    return run


def sign_in(password, forwarded_for):
    headers = {"X-Forwarded-For": forwarded_for, "X-Forwarded-Proto": "https", "Host": "localhost"}
    form = {"username": "agent", "password": password}
    return Client().post("/sign-in/", form, headers=headers)


def test_the_deployment_check_is_clean_in_production(configure, capsys):
    configure(TRIAGE_URL=PUBLIC, TRIAGE_SECRET_KEY=STRONG, REDIS_URL="redis://127.0.0.1/0")
    call_command("check", deploy=True, fail_level="WARNING")
    assert "no issues (1 silenced)" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("variables", "refusal"),
    [
        ({"REDIS_URL": "redis://127.0.0.1/0"}, "each could make its own secret"),
        ({"REDIS_URL": "redis://127.0.0.1/0", "TRIAGE_SECRET_KEY": "change-me"}, "at least 32"),
        ({"TRIAGE_URL": PUBLIC, "TRIAGE_SECRET_KEY": "x" * 64}, "at least 32 random"),
    ],
    ids=["unshared", "short", "repeated"],
)
def test_the_web_process_refuses_an_unsafe_secret(configure, monkeypatch, variables, refusal):
    configure(**variables)
    monkeypatch.setattr("django.setup", lambda **_: None)
    with pytest.raises(SystemCheckError, match=refusal):
        runpy.run_path(ROOT / "triage" / "wsgi.py")


def test_behind_https_everything_but_the_probes_goes_there(configure, api, service):
    configure(TRIAGE_URL=PUBLIC)
    plain = Client(headers={"Host": "127.0.0.1:8000", "Authorization": f"Bearer {api.secret}"})
    probes = [plain.get(path).status_code for path in ("/healthz", "/readyz", "/metrics")]
    assert (probes, plain.get("/sign-in/").url) == ([200] * 3, f"{PUBLIC}/sign-in/")


def test_behind_https_cookies_are_secure_and_browsers_stay_there(configure, agent):
    configure(TRIAGE_URL=PUBLIC)
    response = sign_in(PASSWORD, "192.0.2.1")
    assert [response.cookies[name]["secure"] for name in ("sessionid", "csrftoken")] == [True] * 2
    assert response["Strict-Transport-Security"] == "max-age=31536000; includeSubDomains"


def test_without_a_proxy_a_forwarded_address_does_not_lift_a_lockout(agent):
    statuses = [sign_in("wrong", f"192.0.2.{number}").status_code for number in range(5)]
    assert (statuses[-1], sign_in(PASSWORD, "192.0.2.99").status_code) == (429, 429)


@pytest.mark.parametrize("client_as", ["192.0.2.1", "192.0.2.1:{}", "[2001:db8::1]:{}", "junk{}"])
def test_behind_a_proxy_a_lockout_holds_only_the_real_client(configure, agent, client_as):
    configure(TRIAGE_URL=PUBLIC)
    for number in range(5):
        response = sign_in("wrong", f"198.51.100.{number}, {client_as.format(5000 + number)}")
    assert (response.status_code, sign_in(PASSWORD, "192.0.2.2").status_code) == (429, 302)
