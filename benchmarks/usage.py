"""What one command takes, from starting Python to its end. Linux only."""

import os
import subprocess
import sys
import time
from collections.abc import Mapping
from pathlib import Path
from typing import IO, NamedTuple


class Usage(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_megabytes: float


def usage_of(
    *arguments: str | Path, environment: Mapping[str, str], output: IO[str] = sys.stderr
) -> Usage:
    command = [sys.executable, Path(__file__).parent.parent / "manage.py", *arguments]
    started = time.perf_counter()
    with subprocess.Popen(command, env={**os.environ, **environment}, stdout=output) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{arguments[0]} failed.")
    seconds = time.perf_counter() - started
    return Usage(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)
