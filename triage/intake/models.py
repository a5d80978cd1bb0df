from django.db import models


class SampleSet(models.Model):
    """Records that the samples were added, so that once removed they do not come back."""

    added_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Samples added on {self.added_at:%Y-%m-%d}"
