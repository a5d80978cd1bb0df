from collections.abc import Iterator

from django.apps import apps

from triage.encryption import decrypt
from triage.errors import Refused

PREFIX = "encrypted_"


def unreadable_secrets() -> Iterator[str]:
    """Names each stored secret that was encrypted under another secret key."""
    for model in apps.get_models():
        fields = [field.name for field in model._meta.fields if field.name.startswith(PREFIX)]
        for field in fields:
            for record in model._default_manager.exclude(**{field: ""}).order_by("pk"):
                try:
                    decrypt(getattr(record, field))
                except Refused:
                    what = field.removeprefix(PREFIX).replace("_", " ")
                    yield f"the {what} of the {model._meta.verbose_name} “{record}”"
