"""Finds the work that a restore would take away."""

from zipfile import ZipFile

from django.apps import apps

from annotator.services.backup import tables
from annotator.services.backup.manifest import Manifest, table_entry

# Tables to which people add and whose rows never change, by what users call a row.
_WORK = {
    "projects": "annotator.project",
    "scheme versions": "annotator.schemeversion",
    "imports": "annotator.batch",
    "readings": "annotator.reading",
    "notes": "annotator.note",
    "releases": "annotator.release",
    "withdrawals of patients": "annotator.withdrawal",
}


def missing_from(archive: ZipFile, manifest: Manifest) -> dict[str, int]:
    """How many rows of each kind the database has and the backup lacks."""
    counts = {}
    for kind, label in _WORK.items():
        model = apps.get_model(label)
        # With its time, since another site gives the same ids to other rows.
        here = set(model._base_manager.values_list("id", "created_at"))
        if here and label in manifest.tables:
            with archive.open(table_entry(label)) as lines:
                rows = tables.read(model, manifest.tables[label], lines)
                here.difference_update((row["id"], row["created_at"]) for row in rows)
        if here:
            counts[kind] = len(here)
    return counts
