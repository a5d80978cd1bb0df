"""The real settings, cut off from whatever installation the shell points at."""

import atexit
import os
import shutil
import tempfile
from pathlib import Path

from tests.support.postgres import database_url

SCRATCH = Path(tempfile.mkdtemp(prefix="triage-tests-"))
atexit.register(shutil.rmtree, SCRATCH, ignore_errors=True)

for name in list(os.environ):
    if name.startswith(("TRIAGE_", "TYPESAFE_")) or name in ("DATABASE_URL", "REDIS_URL"):
        del os.environ[name]
os.environ["TRIAGE_DATA_DIR"] = str(SCRATCH / "data")
if os.environ.get("TEST_DATABASE") == "postgresql":
    POSTGRES_FOLDER = Path(tempfile.gettempdir()) / f"{SCRATCH.name}-postgres"
    os.environ["DATABASE_URL"] = database_url(POSTGRES_FOLDER)

from triage.settings import *  # noqa: E402, F403
from triage.settings import DATABASES, USES_SQLITE  # noqa: E402

if USES_SQLITE:
    # A file, as in real use: threads cannot share a database in memory.
    DATABASES["default"]["TEST"] = {"NAME": SCRATCH / "test.sqlite3"}
DATABASES["default"]["CONN_MAX_AGE"] = 0
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Tests that need chance or 1,640 examples ask for them.
SPOT_CHECKS_A_DAY = 0
STARTER_EXAMPLES = False
# Scripted replies go to tickets in order, and at once.
JUDGMENTS_AT_ONCE = 1
BACKEND_RATE_LIMIT = 0
WHITENOISE_AUTOREFRESH = True  # Otherwise each new client scans the static files.
