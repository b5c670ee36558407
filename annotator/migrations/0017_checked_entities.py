from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotator", "0016_stamps"),
    ]

    operations = [
        migrations.AddField(
            model_name="prediction",
            name="sure_of_entities",
            field=models.BooleanField(null=True),
        ),
        migrations.AddField(
            model_name="training",
            name="out_of_fold_marks",
            field=models.JSONField(default=dict),
        ),
    ]
