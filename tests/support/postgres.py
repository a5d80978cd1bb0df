"""A throwaway PostgreSQL cluster that listens only on a socket in its own folder."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest


def database_url(folder):
    return f"postgres://triage@/{folder}/postgres"


@contextmanager
def running_postgres(folder):
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    initdb = shutil.which("initdb") or (debian and debian[-1])
    if not initdb:
        pytest.skip("PostgreSQL is not installed")
    folder.mkdir()
    # PostgreSQL refuses to run as root.
    user = "postgres" if os.geteuid() == 0 else None
    if user:
        shutil.chown(folder, user)

    def run(program, *arguments):
        command = [Path(initdb).with_name(program), "-D", folder / "data", *arguments]
        subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

    run("initdb", "--username=triage", "--auth=trust", "--encoding=UTF8", "--locale=C.UTF-8", "-N")
    run("pg_ctl", "start", "-l", folder / "log", "-o", f"-k {folder} -h '' -F")
    try:
        yield database_url(folder)
    finally:
        run("pg_ctl", "stop", "-m", "immediate")
        shutil.rmtree(folder)
