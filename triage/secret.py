import secrets
from pathlib import Path

from filelock import FileLock


def stored_secret(folder: Path) -> str:
    """This installation's secret key, made on first use. Processes may start together."""
    path = folder / "secret_key"
    with FileLock(folder / "secret_key.lock"):
        path.touch(mode=0o600)
        if not path.read_text():
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()
