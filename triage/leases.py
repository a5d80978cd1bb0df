"""Rows that are owed work. A claim is a conditional update; its lease is the right to record."""

import uuid
from contextlib import AbstractContextManager
from datetime import timedelta
from typing import ClassVar, Self, TypeVar

from django.db import models
from django.utils import timezone

from triage.heartbeat import heartbeat


class Leased(models.Model):
    """Its subclass has `ready_at`: when a worker may claim it, which a lease puts off."""

    LEASE: ClassVar[timedelta]

    lease = models.UUIDField(null=True)
    attempts = models.PositiveSmallIntegerField(default=0)

    class Meta:
        abstract = True

    def still_leased(self) -> models.QuerySet[Self]:
        return type(self)._default_manager.filter(pk=self.pk, lease=self.lease)

    def keeping_lease(self) -> AbstractContextManager[None]:
        return heartbeat(self._renew_lease, every=self.LEASE / 3)

    def _renew_lease(self) -> None:
        self.still_leased().update(ready_at=timezone.now() + self.LEASE)


Row = TypeVar("Row", bound=Leased)


def claim_first(due: models.QuerySet[Row]) -> Row | None:
    while row := due.first():
        unclaimed = due.filter(pk=row.pk, attempts=row.attempts)
        row.lease, row.attempts = uuid.uuid4(), row.attempts + 1
        ends = timezone.now() + row.LEASE
        if unclaimed.update(lease=row.lease, attempts=row.attempts, ready_at=ends):
            return row
    return None
