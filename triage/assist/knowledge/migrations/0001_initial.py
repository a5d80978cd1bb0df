import django.core.validators
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("replies", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="ReplySketch",
            fields=[
                (
                    "reply",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="sketch",
                        serialize=False,
                        to="replies.savedreply",
                    ),
                ),
                ("wording", models.TextField()),
                ("encoder", models.CharField(max_length=200)),
                ("sketch", models.BinaryField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Article",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.CharField(max_length=200)),
                (
                    "body",
                    models.TextField(
                        help_text="Markdown. Each heading starts a passage, which agents insert as plain text.",
                        max_length=100000,
                        verbose_name="text",
                    ),
                ),
                (
                    "url",
                    models.CharField(
                        blank=True,
                        help_text="Where customers can read it, if anywhere. It is inserted with a passage.",
                        max_length=500,
                        validators=[django.core.validators.URLValidator(["http", "https"])],
                        verbose_name="public address",
                    ),
                ),
                ("file", models.CharField(blank=True, editable=False, max_length=500)),
                ("is_sample", models.BooleanField(default=False, editable=False)),
            ],
            options={
                "ordering": ["title", "id"],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("file", ""), _negated=True),
                        fields=("file",),
                        name="one_article_per_file",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Passage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "encoder",
                    models.CharField(
                        db_index=True, help_text="Empty until embedded.", max_length=200
                    ),
                ),
                ("sketch", models.BinaryField(null=True)),
                ("stems", models.TextField()),
                (
                    "title",
                    models.TextField(help_text="The article's, and the heading above the passage."),
                ),
                ("text", models.TextField()),
                (
                    "article",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="passages",
                        to="knowledge.article",
                    ),
                ),
            ],
        ),
    ]
