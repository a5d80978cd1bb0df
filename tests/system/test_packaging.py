import subprocess
import sys
import tomllib

from django.core.management import call_command
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support.installation import ROOT


def test_the_wheel_serves_from_another_folder(installation, tmp_path):
    site = tmp_path / "site"
    python = [sys.executable, "-m"]
    subprocess.run([*python, "hatchling", "build", "-twheel", "-d", tmp_path], cwd=ROOT, check=True)
    (wheel,) = tmp_path.glob("*.whl")
    install = ["pip", "install", "--no-deps", "--no-index", "--no-compile", "--target", site, wheel]
    subprocess.run([*python, *install], check=True)
    installed = {path.name for path in site.iterdir() if path.suffix != ".dist-info"}
    assert installed == {"bin", "judgments", "triage"}

    installation.triage = [site / "bin" / "triage"]
    installation.environment["PYTHONPATH"] = str(site)
    _, client = installation.serve("--demo")
    for path in ("/", "/static/triage.css", "/api/v1/docs/"):
        assert client.get(path, follow_redirects=True).status_code == 200
    assert client.once_judged(client.tickets()[-1])["department"] == "billing"


def test_the_migrations_match_the_models(db, capsys):
    call_command("makemigrations", check=True, dry_run=True)
    assert capsys.readouterr().out == "No changes detected\n"


def test_every_dependency_is_pinned():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    pinned = {line.partition("==")[0] for line in lines}
    wanted = {canonicalize_name(Requirement(line).name) for line in project["dependencies"]}
    assert wanted <= pinned, "Run scripts/lock."
