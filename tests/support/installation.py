"""The real commands, run as processes of their own on a data folder of their own."""

import os
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx
import pytest

ROOT = Path(__file__).parents[2]
PATIENCE = 60
FIRST_FIT_SECONDS = 300
STOP_SPOT_CHECKS = "from triage.learning import drawing; drawing.set_daily_budget(checks=0)"


def eventually(condition, *, seconds=PATIENCE):
    """Gives the first true result. The limit only turns a hang into a failure."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(httpx.TransportError):
            if result := condition():
                return result
        time.sleep(0.05)
    pytest.fail(f"Still not so after {seconds} s.")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@dataclass
class Process:
    popen: subprocess.Popen
    log: Path

    def says(self, pattern):
        """Waits for the output to match, and gives the match."""

        def found():
            assert self.popen.poll() is None, self.log.read_text()
            return re.search(pattern, self.log.read_text())

        return eventually(found)

    def stop(self, how=signal.SIGKILL):
        """Signals the process and its children, and gives its exit status."""
        if self.popen.poll() is None:
            os.killpg(self.popen.pid, how)
        return self.popen.wait(PATIENCE)


class Installation(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder = folder
        self.triage = [sys.executable, ROOT / "manage.py"]
        self.environment = os.environ | {
            "DJANGO_SETTINGS_MODULE": "triage.settings",
            "PYTHONPATH": str(ROOT),
            "TRIAGE_DATA_DIR": str(folder / "data"),
        }
        self._processes = []

    def judge_with(self, service):
        self.environment |= {"TRIAGE_BACKEND": "systemone", "TYPESAFE_BASE_URL": service.url}

    def run(self, *arguments):
        return subprocess.run(
            [*self.triage, *arguments],
            env=self.environment,
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=PATIENCE,
        )

    def shell(self, code):
        """Runs Python with the models imported, and gives what it prints."""
        done = self.run("shell", "--verbosity=0", "-c", code)
        assert not done.returncode, done.stderr
        return done.stdout.strip()

    def stop_spot_checks(self):
        """A ticket that is drawn by chance would teach nothing."""
        self.shell(STOP_SPOT_CHECKS)

    def start(self, *command, **environment):
        log = self.folder / f"{len(self._processes)}.log"
        with log.open("w") as output:
            popen = subprocess.Popen(
                command,
                env=self.environment | environment,
                cwd=self.folder,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        process = Process(popen, log)
        self._processes.append(process)
        self.push(lambda failure, *_: self._show(process, failure))
        self.callback(process.stop)
        return process

    def _show(self, process, failure):
        """pytest hides a test's failure from its fixtures, and their output unless there is one."""
        if failure or "PYTEST_CURRENT_TEST" in os.environ:
            print(*process.popen.args, "\n", process.log.read_text()[-20_000:])

    def serve(self, *options):
        """Gives the running server, and an API client for it."""
        server = self.start(*self.triage, "serve", "--port", "0", *options)
        return server, self.client(server.says(r"running at (\S+)/\n")[1])

    def client(self, address):
        key = self.run("create_key", "tests", "--role", "admin").stdout.strip()
        return self.enter_context(Client(address, key))


class Client(httpx.Client):
    def __init__(self, address, key):
        headers = {"Authorization": f"Bearer {key}"}
        super().__init__(base_url=address, headers=headers, timeout=PATIENCE, trust_env=False)
        self.address, self.key = address, key

    def send_ticket(self, body="My invoice is wrong.", *, wait=0, **fields):
        response = self.post(f"/api/v1/tickets/?wait={wait}", json={"body": body, **fields})
        return response.raise_for_status().json()

    def tickets(self, **filters):
        return self.get("/api/v1/tickets/", params={"limit": 200, **filters}).json()["results"]

    def once_judged(self, ticket):
        path = f"/api/v1/tickets/{ticket['id']}/"
        eventually(lambda: self.get(path).json()["judgment"])
        return self.get(path).json()
