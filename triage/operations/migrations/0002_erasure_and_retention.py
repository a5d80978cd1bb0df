import django.core.validators
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("operations", "0001_check_in"),
    ]

    operations = [
        migrations.CreateModel(
            name="Erasure",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("began_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("by", models.TextField(blank=True, help_text="Who asked for it.")),
                (
                    "cutoff",
                    models.DateTimeField(
                        help_text="Only retention has one.", null=True, unique=True
                    ),
                ),
                ("tickets", models.PositiveIntegerField(default=0)),
                (
                    "follow_ups",
                    models.PositiveIntegerField(default=0, help_text="On other people's tickets."),
                ),
                (
                    "stage",
                    models.CharField(
                        choices=[
                            ("deleted", "Clearing the search index"),
                            ("merging", "Clearing the search index"),
                            ("relearning", "Waiting for the model to be refitted"),
                            ("done", "Done"),
                        ],
                        db_index=True,
                        default="deleted",
                        max_length=10,
                    ),
                ),
                (
                    "awaited_request",
                    models.BigIntegerField(default=0, help_text="Training must get this far."),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Retention",
            fields=[
                (
                    "id",
                    models.PositiveSmallIntegerField(
                        default=1, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "days",
                    models.PositiveIntegerField(
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(36500),
                        ]
                    ),
                ),
                ("set_by", models.TextField(blank=True)),
                ("set_at", models.DateTimeField(auto_now=True)),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("days__range", (1, 36500)), ("id", 1)),
                        name="one_retention",
                    )
                ],
            },
        ),
    ]
