"""Points Django at a database of the test's own, for work that no transaction can take back."""

from contextlib import contextmanager

import environ
from django.conf import settings
from django.contrib.contenttypes.models import ContentType
from django.db import connections
from django.db.utils import ConnectionHandler


def connection_to(place):
    """`place` is a path for SQLite, or an address for PostgreSQL."""
    if isinstance(place, str):
        config = environ.Env.db_url_config(place)
    else:
        config = {**settings.DATABASES["default"], "NAME": place}
    return ConnectionHandler({"default": config}).create_connection("default")


@contextmanager
def using(place):
    usual, connections["default"] = connections["default"], connection_to(place)
    try:
        yield
    finally:
        connections["default"].close()
        connections["default"] = usual
        ContentType.objects.clear_cache()
