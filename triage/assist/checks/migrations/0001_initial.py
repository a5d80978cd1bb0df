import django.core.validators
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="ReplyCriterion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "name",
                    models.CharField(help_text="Agents see this.", max_length=40, unique=True),
                ),
                (
                    "when_true",
                    models.CharField(
                        help_text="A statement, such as “The reply apologises.”",
                        max_length=200,
                        verbose_name="a good reply",
                    ),
                ),
                (
                    "when_false",
                    models.CharField(
                        help_text="The opposite statement. Agents see it when a reply fails.",
                        max_length=200,
                        verbose_name="a bad reply",
                    ),
                ),
                (
                    "bar",
                    models.PositiveSmallIntegerField(
                        default=50,
                        help_text="A reply passes when it is at least this likely to be good, in percent.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(99),
                        ],
                    ),
                ),
                (
                    "needs_ticket",
                    models.BooleanField(
                        default=False,
                        help_text="Only a hosted backend can judge these. The local one leaves them out.",
                        verbose_name="needs the customer’s message",
                    ),
                ),
                ("is_on", models.BooleanField(default=True, verbose_name="on")),
            ],
            options={
                "verbose_name": "reply check",
                "ordering": ["pk"],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("bar__range", (1, 99))),
                        name="reply_bar_is_a_percentage",
                    )
                ],
            },
        ),
    ]
