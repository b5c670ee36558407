from django.db import migrations, models

from annotator.storage import stamps


class Migration(migrations.Migration):
    dependencies = [("annotator", "0015_hidden_batches")]

    operations = [
        migrations.CreateModel(
            name="Stamp",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "source",
                        "owner",
                        "block",
                        "writer",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("source", models.CharField(max_length=40)),
                ("owner", models.BigIntegerField()),
                ("block", models.BigIntegerField()),
                ("writer", models.IntegerField()),
                ("token", models.BigIntegerField()),
            ],
        ),
        migrations.AddIndex(
            model_name="report",
            index=models.Index(
                condition=models.Q(("split", "test")), fields=["project", "split"], name="held_out_reports"
            ),
        ),
        migrations.AddIndex(
            model_name="report",
            index=models.Index(
                condition=models.Q(("revision__gt", 1)), fields=["project", "batch"], name="corrections"
            ),
        ),
        # The triggers are made once all migrations have run.
        migrations.RunPython(migrations.RunPython.noop, lambda *_: stamps.unwatch()),
    ]
