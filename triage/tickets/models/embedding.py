from django.db import models


class Embedding(models.Model):
    """A ticket's text as the local encoder read it, kept so that a refit need not read it again."""

    ticket = models.OneToOneField("Ticket", models.CASCADE, primary_key=True)
    encoder = models.CharField(max_length=200)
    vector = models.BinaryField()

    def __str__(self) -> str:
        return f"Embedding of #{self.pk}"
