from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotator", "0012_cohorts"),
    ]

    operations = [
        migrations.AddField(
            model_name="prediction",
            name="relations",
            field=models.JSONField(null=True),
        ),
    ]
