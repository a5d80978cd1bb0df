from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0001_initial"),
    ]

    operations = [
        migrations.AlterField(
            model_name="apikey",
            name="role",
            field=models.CharField(
                choices=[
                    ("intake", "Intake"),
                    ("agent", "Agent"),
                    ("admin", "Admin"),
                    ("metrics", "Metrics"),
                ],
                default="intake",
                max_length=10,
            ),
        ),
    ]
