import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("tickets", "0002_search_index"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Draft",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "instruction",
                    models.TextField(blank=True, help_text="What the agent asked for."),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "ready_at",
                    models.DateTimeField(
                        db_index=True,
                        default=django.utils.timezone.now,
                        help_text="When it was asked for, or the end of a lease. Empty once written or failed.",
                        null=True,
                    ),
                ),
                ("lease", models.UUIDField(null=True)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("text", models.TextField(blank=True)),
                ("is_cut_off", models.BooleanField(default=False)),
                (
                    "failure",
                    models.TextField(blank=True, help_text="Why there is no text, or no verdict."),
                ),
                ("verdict", models.JSONField(null=True)),
                ("steps", models.JSONField(default=list)),
                (
                    "articles",
                    models.JSONField(default=list, help_text="The title and address of each."),
                ),
                (
                    "agent",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "drew_on",
                    models.ManyToManyField(
                        help_text="The other tickets that the model read.",
                        related_name="informed_drafts",
                        to="tickets.ticket",
                    ),
                ),
                (
                    "ticket",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reply_drafts",
                        to="tickets.ticket",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("ready_at__isnull", False)),
                        fields=("ticket", "agent"),
                        name="one_draft_under_way",
                    )
                ],
            },
        ),
    ]
