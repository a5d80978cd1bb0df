from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("routing", "0001_initial"),
        ("tickets", "0002_search_index"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="job",
            index=models.Index(
                condition=models.Q(("last_error", ""), _negated=True),
                fields=["ticket"],
                name="job_failed",
            ),
        ),
    ]
