from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotator", "0017_checked_entities"),
    ]

    operations = [
        migrations.CreateModel(
            name="RaisedChance",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("chance", models.FloatField()),
                ("report_ids", models.JSONField()),
            ],
        ),
    ]
