from django.core.validators import URLValidator
from django.db import models
from django.urls import reverse

from triage.replies.models import SavedReply

MAX_TITLE_LENGTH = 200
MAX_ARTICLE_LENGTH = 100_000


class Article(models.Model):
    title = models.CharField(max_length=MAX_TITLE_LENGTH)
    body = models.TextField(
        "text",
        max_length=MAX_ARTICLE_LENGTH,
        help_text="Markdown. Each heading starts a passage, which agents insert as plain text.",
    )
    url = models.CharField(
        "public address",
        max_length=500,
        blank=True,
        validators=[URLValidator(["http", "https"])],
        help_text="Where customers can read it, if anywhere. It is inserted with a passage.",
    )
    file = models.CharField(max_length=500, blank=True, editable=False)
    is_sample = models.BooleanField(default=False, editable=False)

    class Meta:
        ordering = ["title", "id"]
        constraints = [
            models.UniqueConstraint(
                fields=["file"], condition=~models.Q(file=""), name="one_article_per_file"
            )
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("article", args=[self.pk])


class Passage(models.Model):
    """A part of an article in plain text: what is found, and what is inserted."""

    article = models.ForeignKey(Article, models.CASCADE, related_name="passages")
    encoder = models.CharField(max_length=200, db_index=True, help_text="Empty until embedded.")
    sketch = models.BinaryField(null=True)
    stems = models.TextField()
    title = models.TextField(help_text="The article's, and the heading above the passage.")
    text = models.TextField()

    def __str__(self) -> str:
        return self.title

    @property
    def wording(self) -> str:
        return f"{self.title}\n\n{self.text}"


class ReplySketch(models.Model):
    """What a saved reply meant when it had this wording."""

    reply = models.OneToOneField(
        SavedReply, models.CASCADE, primary_key=True, related_name="sketch"
    )
    wording = models.TextField()
    encoder = models.CharField(max_length=200)
    sketch = models.BinaryField(null=True)

    def __str__(self) -> str:
        return f"Sketch of saved reply {self.pk}"
