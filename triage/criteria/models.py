from functools import lru_cache

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from triage.accounts.models import ApiKey, Invitation
from triage.criteria.definition import Criteria


class Assignment(models.TextChoices):
    BY_HAND = "by_hand", "By hand"
    LEAST_LOADED = "least_loaded", "To the least loaded member"


class DepartmentQuerySet(models.QuerySet["Department"]):
    def open(self) -> "DepartmentQuerySet":
        return self.filter(is_retired=False)


class Department(models.Model):
    """An option of the routing criterion. Publishing keeps these records in step with it."""

    key = models.CharField(max_length=100, unique=True)
    name = models.TextField()
    position = models.PositiveSmallIntegerField()
    is_retired = models.BooleanField(default=False)
    heir = models.ForeignKey(
        "self", models.PROTECT, null=True, editable=False, help_text="Of a retired one's tickets."
    )
    recalled_up_to = models.BigIntegerField(
        null=True,
        editable=False,
        help_text="The last id in review that was placed again since it came back, until all are.",
    )
    assignment = models.CharField(max_length=20, choices=Assignment, default=Assignment.BY_HAND)
    capacity = models.PositiveSmallIntegerField(
        default=10,
        validators=[MinValueValidator(1), MaxValueValidator(1000)],
        help_text="A member with this many open tickets, from any department, is given no more. "
        "Pending and snoozed tickets do not count, and people can always claim more by hand.",
    )
    members = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="departments")
    api_keys = models.ManyToManyField(ApiKey, related_name="departments")
    invitations = models.ManyToManyField(Invitation, related_name="departments")

    objects = DepartmentQuerySet.as_manager()

    class Meta:
        ordering = ["position"]

    def __str__(self) -> str:
        return self.name


class CriteriaVersion(models.Model):
    """Published criteria. A version never changes."""

    number = models.PositiveIntegerField(primary_key=True)
    # Text, because PostgreSQL's jsonb would reorder the keys of structured wording.
    definition = models.TextField()
    published_by = models.TextField(blank=True)
    published_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        get_latest_by = "number"

    def __str__(self) -> str:
        return f"Version {self.number}"

    @property
    def criteria(self) -> Criteria:
        """Shared between threads: read it, and edit only a draft."""
        return _parse(self.definition)


class Draft(models.Model):
    """One admin's unpublished changes, which may be incomplete."""

    owner = models.OneToOneField(settings.AUTH_USER_MODEL, on_delete=models.CASCADE)
    based_on = models.ForeignKey(CriteriaVersion, on_delete=models.CASCADE)
    definition = models.TextField()

    def __str__(self) -> str:
        return f"Draft of version {self.based_on_id + 1}"


_parse = lru_cache(maxsize=32)(Criteria.model_validate_json)
