import re
import subprocess
import sys
import tomllib
from zipfile import ZipFile

import pytest
from django.core.management import call_command
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support.installation import ROOT

PLACES_IN_WHEEL = {
    "judgments": "judgments",
    "triage": "triage",
    "static": "triage/static",
    "templates": "triage/templates",
}


def run(module, *arguments):
    subprocess.run([sys.executable, "-m", module, *arguments], cwd=ROOT, check=True)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run("hatchling", "build", "--target", "wheel", "--directory", folder)
    return next(folder.glob("*.whl"))


def test_the_wheel_has_every_file_and_no_other(wheel):
    sources = {
        f"{place}/{path.relative_to(ROOT / folder).as_posix()}"
        for folder, place in PLACES_IN_WHEEL.items()
        for path in (ROOT / folder).rglob("*")
        if path.is_file() and path.suffix != ".pyc" and not path.name.startswith(".")
    }
    with ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == sources


def test_the_wheel_routes_a_ticket_from_an_empty_folder_in_a_fresh_environment(
    wheel, installation, tmp_path_factory
):
    """It has only what the wheel asks for, so an import of a test dependency fails here."""
    venv = tmp_path_factory.mktemp("venv")
    run("uv", "venv", "--quiet", "--python", sys.executable, venv)
    run("uv", "pip", "install", "--quiet", "--python", venv, "-c", "requirements.txt", wheel)
    installation.triage = [venv / "bin" / "triage"]
    for name in ("PYTHONPATH", "DJANGO_SETTINGS_MODULE"):
        del installation.environment[name]

    _, client = installation.serve("--demo")
    assert client.once_judged(client.send_ticket())["department"] == "billing"
    for page in ("/sign-in/", "/api/v1/docs/"):
        files = re.findall(r'"(/static/[^"]+)"', client.get(page).raise_for_status().text)
        assert {client.get(file).status_code for file in files} == {200}


def test_the_migrations_match_the_models(db, capsys):
    call_command("makemigrations", check=True, dry_run=True)
    assert capsys.readouterr().out == "No changes detected\n"


def test_every_dependency_is_pinned():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    pinned = {line.partition("==")[0] for line in lines}
    wanted = {canonicalize_name(Requirement(line).name) for line in project["dependencies"]}
    assert wanted <= pinned, "Run scripts/lock."
