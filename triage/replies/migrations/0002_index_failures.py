from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("replies", "0001_initial"),
        ("tickets", "0002_search_index"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="delivery",
            index=models.Index(
                condition=models.Q(("last_error", ""), _negated=True),
                fields=["changed_at"],
                name="reply_failed",
            ),
        ),
    ]
