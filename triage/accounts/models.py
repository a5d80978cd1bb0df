from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.db import models


class Role(models.TextChoices):
    INTAKE = "intake"
    AGENT = "agent"
    ADMIN = "admin"
    METRICS = "metrics"


class UserManager(BaseUserManager["User"]):
    def create_user(self, username: str, password: str | None = None, **fields: Any) -> "User":
        user = self.model(username=self.model.normalize_username(username), **fields)
        user.set_password(password)
        user.save()
        return user

    def create_superuser(self, username: str, password: str | None = None, **fields: Any) -> "User":
        return self.create_user(username, password, role=Role.ADMIN, **fields)


class Rights(models.Model):
    """What a person may do, or will once they accept their invitation."""

    role = models.CharField(
        max_length=10,
        choices=[(role.value, role.label) for role in (Role.AGENT, Role.ADMIN)],
        default=Role.AGENT,
        help_text="Agents see their departments' tickets. Admins see and set up everything.",
    )
    can_review = models.BooleanField(
        default=True, help_text="Reviewers also see tickets that have no department yet."
    )

    class Meta:
        abstract = True


class User(Rights, AbstractBaseUser):
    username = models.CharField(
        max_length=150, unique=True, validators=[UnicodeUsernameValidator()]
    )
    name = models.CharField("full name", max_length=150, blank=True)
    email = models.EmailField(blank=True)
    is_active = models.BooleanField("active", default=True)
    is_away = models.BooleanField(
        "away",
        default=False,
        help_text="Going away releases a person's open tickets, and they are given no new ones.",
    )
    is_sample = models.BooleanField(
        default=False, editable=False, help_text="A colleague in the demo, who is never active."
    )
    last_assigned_at = models.DateTimeField(null=True, editable=False)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "username"

    class Meta:
        ordering = ["username"]
        verbose_name = "person"
        verbose_name_plural = "people"

    def __str__(self) -> str:
        return self.name or self.username

    @property
    def is_admin(self) -> bool:
        return self.role == Role.ADMIN

    @property
    def is_reviewer(self) -> bool:
        return self.can_review or self.is_admin

    # Django's admin site asks these three. The role is the only permission.

    @property
    def is_staff(self) -> bool:
        return self.is_admin

    def has_perm(self, perm: str, obj: object = None) -> bool:
        return self.is_admin

    def has_module_perms(self, app_label: str) -> bool:
        return self.is_admin


class ApiKey(models.Model):
    name = models.CharField(
        max_length=100,
        help_text="Keys with one name share their tickets, so a new key can replace an old one.",
    )
    role = models.CharField(max_length=10, choices=Role, default=Role.INTAKE)
    can_review = models.BooleanField(default=False, help_text="For agent keys.")
    prefix = models.CharField("starts with", max_length=12, editable=False)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)
    revoked_at = models.DateTimeField(null=True, editable=False)

    is_authenticated = True

    class Meta:
        verbose_name = "API key"

    def __str__(self) -> str:
        return f"{self.name} (API key)"

    @property
    def source(self) -> str:
        return f"key:{self.name}"


class SetupLink(models.Model):
    """Lets whoever started the server create the first admin."""

    digest = models.CharField(max_length=64, unique=True)

    def __str__(self) -> str:
        return "Set-up link"


class Link(models.Model):
    """A one-time link that an admin passes on. Only a digest of its token is kept."""

    digest = models.CharField(max_length=64, unique=True, editable=False)
    made_by = models.ForeignKey(User, models.CASCADE, related_name="+", editable=False)
    expires_at = models.DateTimeField("expires", editable=False)

    class Meta:
        abstract = True


class Invitation(Rights, Link):
    invitee = models.CharField(
        "for", max_length=150, help_text="A name or an address, to tell invitations apart."
    )

    class Meta:
        ordering = ["expires_at"]

    def __str__(self) -> str:
        return f"Invitation for {self.invitee}"


class PasswordLink(Link):
    """Stored, unlike Django's reset tokens, so that it can be withdrawn or replaced."""

    user = models.OneToOneField(User, models.CASCADE)
    old_password = models.CharField(max_length=64, help_text="A digest of the hash it replaces.")

    def __str__(self) -> str:
        return f"Password link for {self.user}"


Actor = User | ApiKey
