import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("criteria", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="department",
            name="heir",
            field=models.ForeignKey(
                editable=False,
                help_text="Of a retired one's tickets.",
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                to="criteria.department",
            ),
        ),
        migrations.AddField(
            model_name="department",
            name="recalled_up_to",
            field=models.BigIntegerField(
                editable=False,
                help_text="The last id in review that was placed again since it came back, until all are.",
                null=True,
            ),
        ),
    ]
