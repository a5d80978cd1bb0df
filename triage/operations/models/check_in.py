from django.db import models


class CheckIn(models.Model):
    """One row: when a chore last came all the way from beat, through the broker, to a worker."""

    at = models.DateTimeField()

    def __str__(self) -> str:
        return f"A worker was seen at {self.at}"
