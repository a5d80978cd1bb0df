from django.apps import AppConfig
from django.db import connection
from django.db.models.signals import post_migrate


class ChecksConfig(AppConfig):
    name = "triage.assist.checks"
    verbose_name = "Reply checks"

    def ready(self) -> None:
        post_migrate.connect(_fill_new_database, sender=self)


def _fill_new_database(**_: object) -> None:
    from triage.assist.checks.models import ReplyCriterion
    from triage.assist.checks.starters import add_starter_criteria

    # The signal also follows a migration of some other app alone.
    if ReplyCriterion._meta.db_table in connection.introspection.table_names():
        add_starter_criteria()
