"""A throwaway PostgreSQL cluster that listens only on a socket in its own folder."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

# PostgreSQL refuses to run as root.
USER = "postgres" if os.geteuid() == 0 else None


def database_url(folder):
    return f"postgres://triage@/{folder}/postgres"


class Postgres:
    """Unless it is durable, it never waits for the disk. No other setting is changed."""

    def __init__(self, folder, *, is_durable):
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        initdb = shutil.which("initdb") or (debian and debian[-1])
        if not initdb:
            pytest.skip("PostgreSQL is not installed")
        self.folder, self.url = folder, database_url(folder)
        self._programs = Path(initdb).parent
        self._options = f"-k {folder} -h ''" + ("" if is_durable else " -F")

    def create(self):
        self.folder.mkdir()
        if USER:
            shutil.chown(self.folder, USER)
        self._run(
            "initdb",
            "--username=triage",
            "--auth=trust",
            "--encoding=UTF8",
            "--locale=C.UTF-8",
            "-N",
        )

    def start(self):
        self._run("pg_ctl", "start", "-l", self.folder / "log", "-o", self._options)

    def stop(self, mode="immediate"):
        """`fast` is an orderly stop. `immediate` is a crash, from which the next start recovers."""
        if (self.folder / "data" / "postmaster.pid").exists():
            self._run("pg_ctl", "stop", "-m", mode)

    def _run(self, program, *arguments):
        command = [self._programs / program, "-D", self.folder / "data", *arguments]
        subprocess.run(command, user=USER, cwd=self.folder, check=True, stdout=subprocess.DEVNULL)


@contextmanager
def running_postgres(folder, *, is_durable=False):
    postgres = Postgres(folder, is_durable=is_durable)
    postgres.create()
    postgres.start()
    try:
        yield postgres
    finally:
        postgres.stop()
        shutil.rmtree(folder)
