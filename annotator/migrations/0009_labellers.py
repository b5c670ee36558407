import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models

import annotator.models.readings


def name_further_voters(apps: Apps, _: object) -> None:
    """They used to be looked up in a round's predictions."""
    for round_ in apps.get_model("annotator", "Round").objects.all():
        if further := round_.predictions.order_by("report").values_list("further_states", flat=True).first():
            round_.summary["voters"] = sorted(further)
            round_.save(update_fields=["summary"])


class Migration(migrations.Migration):
    dependencies = [
        ("annotator", "0008_findings_and_numbers"),
    ]

    operations = [
        migrations.AlterField(
            model_name="job",
            name="kind",
            field=models.CharField(
                choices=[
                    ("import", "Import"),
                    ("round", "Round"),
                    ("export", "Export"),
                    ("release", "Release"),
                    ("selection", "Change to reports"),
                    ("term_trial", "Trial of a scheme change"),
                    ("validation", "Validation by site"),
                    ("labelling", "Labelling of new reports"),
                    ("llm", "Question to the language model"),
                ],
                max_length=12,
            ),
        ),
        migrations.CreateModel(
            name="AnswerSet",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("labeller", models.CharField(max_length=60)),
                ("questions", models.JSONField()),
                ("model", models.TextField(blank=True)),
                ("host", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "batch",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="answer_sets",
                        to="annotator.batch",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="answer_sets",
                        to="annotator.project",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotator.schemeversion",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="LabellerAnswer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text_hash", models.CharField(db_index=True, max_length=32)),
                ("annotation", annotator.models.readings.AnnotationField()),
                ("evidence", models.JSONField(null=True)),
                ("failure", models.CharField(blank=True, max_length=60)),
                (
                    "answer_set",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="answers",
                        to="annotator.answerset",
                    ),
                ),
                (
                    "report",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="labeller_answers",
                        to="annotator.report",
                    ),
                ),
            ],
        ),
        migrations.RunPython(name_further_voters, migrations.RunPython.noop),
    ]
