"""The production form on loopback: the commands of docker-compose.yml, run as processes."""

import os
import secrets
import shlex
import shutil
import signal
import sys
import tempfile
import uuid
from pathlib import Path

import psycopg
import pytest
import yaml

from tests.support.installation import ROOT, Installation, eventually, free_port
from tests.support.postgres import running_postgres


def compose_command(service):
    command = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"][service][
        "command"
    ]
    return shlex.split(command) if isinstance(command, str) else command


class Container:
    """One service's command, which can be stopped and started again."""

    def __init__(self, installation, command, **environment):
        self._installation, self.command = installation, command
        self._environment, self.process = environment, None

    @property
    def is_running(self):
        return self.process is not None and self.process.popen.poll() is None

    def start(self):
        self.process = self._installation.start(*self.command, **self._environment)
        return self

    def stop(self):
        """As `docker compose stop` does, this asks only the first process. Gives its status."""
        self.process.popen.terminate()
        eventually(lambda: not self.is_running)
        return self.kill()

    def kill(self):
        return self.process.stop(signal.SIGKILL)

    def restart(self):
        self.kill()
        self.start()


class Production(Installation):
    """`prepare` starts PostgreSQL and Redis and migrates. `serve` then starts the rest."""

    def __init__(self, folder):
        super().__init__(folder)
        if not shutil.which("redis-server"):
            pytest.skip("Redis is not installed")
        bind, port = f"127.0.0.1:{free_port()}", str(free_port())
        self.address = f"http://{bind}"
        self.environment |= {"PATH": self._path(), "REDIS_URL": f"redis://127.0.0.1:{port}/0"}
        self.environment["TRIAGE_SECRET_KEY"] = secrets.token_hex(32)
        web = [word.replace("0.0.0.0:8000", bind) for word in compose_command("web")]
        redis = [*compose_command("redis"), "--bind", "127.0.0.1", "--port", port]
        self.web, self.redis = Container(self, web), Container(self, redis)
        self.beat = Container(self, compose_command("beat"))
        self.workers = []

    def _path(self):
        """As in the image, `triage` is a program beside `gunicorn` and `celery`."""
        program = self.folder / "bin" / "triage"
        program.parent.mkdir()
        program.write_text(f'#!/bin/sh\nexec {shlex.join(map(str, self.triage))} "$@"\n')
        program.chmod(0o755)
        return f"{program.parent}:{Path(sys.executable).parent}:{os.environ['PATH']}"

    def prepare(self, *, is_durable=False):
        """Benchmarks ask for a durable database, which has PostgreSQL's ordinary settings."""
        # Outside our own folder, which the postgres user may not enter.
        folder = Path(tempfile.gettempdir()) / f"triage-postgres-{uuid.uuid4().hex[:8]}"
        self.postgres = self.enter_context(running_postgres(folder, is_durable=is_durable))
        self.environment["DATABASE_URL"] = self.postgres.url
        self.redis.start()
        migration = self.start(*compose_command("migrate"))
        assert migration.popen.wait() == 0, migration.log.read_text()

    def serve(self, *, workers=1, beat=True):
        """Gives an admin's API client, once the web process answers."""
        self.web.start()
        for _ in range(workers):
            self.add_worker()
        if beat:
            self.beat.start()
        client = self.client(self.address)
        eventually(lambda: client.get("/healthz").is_success)
        return client

    def add_worker(self, **environment):
        self.workers.append(Container(self, compose_command("worker"), **environment).start())
        return self.workers[-1]

    def sql(self, statement, *values):
        """Gives the rows. Each call connects anew, so a restart of PostgreSQL does not matter."""
        where = {"host": str(self.postgres.folder), "user": "triage", "dbname": "postgres"}
        with psycopg.connect(**where, autocommit=True) as connection:
            cursor = connection.execute(statement, values or None)
            return cursor.fetchall() if cursor.description else []
