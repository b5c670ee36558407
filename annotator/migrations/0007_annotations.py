"""Joins each column of labels with its column of spans. The database does it, so no row enters memory."""

from typing import Any

from django.db import migrations, models
from django.db.models import Case, Value, When
from django.db.models.functions import Cast, Concat

from annotator.models.readings import AnnotationField

# For each table: the columns that become annotations, each with the spans that it takes in.
JOINED = {
    "reading": {"annotation": "spans", "suggested": "suggested_spans"},
    "verdict": {"annotation": "spans"},
    "gold": {"annotation": "spans"},
}


def joined(labels: str, spans: str) -> Cast:
    text = models.TextField()
    marked = When(**{f"{spans}__isnull": False}, then=Concat(Value(', "spans": '), Cast(spans, text)))
    parts = Value('{"labels": '), Cast(labels, text), Case(marked, output_field=text), Value("}")
    return Cast(Concat(*parts, output_field=text), models.JSONField())


def join(apps: Any, editor: Any) -> None:
    for table, columns in JOINED.items():
        values = {labels: joined(labels, spans) for labels, spans in columns.items()}
        apps.get_model("annotator", table).objects.update(**values)
    if editor.connection.vendor == "postgresql":
        # It alters no table whose changed rows still wait for their references to be checked.
        editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [("annotator", "0006_further_voters")]

    operations = [
        *(migrations.RenameField(table, "labels", "annotation") for table in JOINED),
        migrations.RunPython(join),
        *(migrations.RemoveField(table, spans) for table in JOINED for spans in JOINED[table].values()),
        # The columns' type stays, so SQLite need not copy the tables.
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterField(table, name, AnnotationField())
                for table in JOINED
                for name in JOINED[table]
            ]
        ),
    ]
