import os
import sys

from django.core.management import execute_from_command_line

from triage.outages import outage_behind


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "triage.settings")
    try:
        execute_from_command_line()
    except Exception as error:
        if not (outage := outage_behind(error)):
            raise
        sys.exit(f"{outage} {error}")
