from django.apps import AppConfig
from django.conf import settings
from django.db import connection, transaction
from django.db.models.signals import post_migrate


class LearningConfig(AppConfig):
    name = "triage.learning"

    def ready(self) -> None:
        post_migrate.connect(_fill_new_database, sender=self)


def _fill_new_database(**_: object) -> None:
    from triage.learning.examples import add_starter_examples
    from triage.learning.models import Learner

    # The signal also follows a migration of some other app alone.
    if Learner._meta.db_table not in connection.introspection.table_names():
        return
    with transaction.atomic():
        _learner, is_new = Learner.objects.get_or_create(
            pk=1, defaults={"checks_a_day": settings.SPOT_CHECKS_A_DAY}
        )
        if is_new and settings.STARTER_EXAMPLES:
            add_starter_examples()
