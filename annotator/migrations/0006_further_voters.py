import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotator", "0005_label_denials_and_sites"),
    ]

    operations = [
        migrations.AddField(
            model_name="prediction",
            name="further_states",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(model_name="label", name="own_fields", field=models.JSONField(default=dict)),
        migrations.AlterField(model_name="label", name="kind", field=models.CharField(max_length=100)),
        migrations.RenameModel(old_name="Share", new_name="Shard"),
        migrations.AlterField(
            model_name="shard",
            name="job",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="shards", to="annotator.job"
            ),
        ),
    ]
