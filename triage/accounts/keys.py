from django.db.models import QuerySet
from django.utils import timezone

from triage.accounts.models import ApiKey
from triage.accounts.tokens import digest_of, new_token
from triage.prepared import Prepared, slot

_KEY = Prepared(ApiKey.objects.filter(digest=slot("digest"), revoked_at=None))


def issue_key(key: ApiKey) -> str:
    """Saves a new key and returns its secret, which cannot be read again."""
    secret = f"trg_{new_token()}"
    key.prefix, key.digest = secret[:10], digest_of(secret)
    key.full_clean()
    key.save()
    return secret


def find_key(secret: str) -> ApiKey | None:
    return _KEY.first(digest=digest_of(secret))


def revoke_keys(keys: QuerySet[ApiKey]) -> int:
    return keys.filter(revoked_at=None).update(revoked_at=timezone.now())
