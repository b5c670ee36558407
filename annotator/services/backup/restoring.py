"""Puts a backup in place of the database in one transaction, so that a failure changes nothing."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from django.apps import apps
from django.conf import settings
from django.db import connection, transaction
from django.utils import timezone

from annotator.models import Project
from annotator.services.background import jobs
from annotator.services.backup import home_files, tables, writing
from annotator.services.backup.database import lock_tables, replace_tables
from annotator.services.backup.manifest import Manifest, table_entry
from annotator.services.backup.opening import opened, unpack_files
from annotator.storage import disk
from mlcore.errors import Refusal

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


@dataclass(frozen=True)
class Restored:
    manifest: Manifest
    # A backup of what was there before, if there was a project.
    safety_copy: Path | None


def restore(path: Path, *, replace: bool = False) -> Restored:
    """Without `replace`, it refuses to take away work that the backup lacks."""
    with opened(path) as (archive, manifest), TemporaryDirectory(dir=disk.scratch()) as folder:
        files = unpack_files(archive, manifest, Path(folder))
        draft = Path(folder, f"before-restore-{timezone.now():%Y%m%d-%H%M%S-%f}.zip")
        safety_copy = Path(settings.HOME, home_files.SAFETY_COPIES, draft.name)
        # SQLite changes tables only with its checks off, and cannot turn them off in a transaction.
        with connection.constraint_checks_disabled(), transaction.atomic():
            lock_tables()
            if not replace:
                _refuse_losses(archive, manifest)
            if Project.objects.exists():
                writing.write(draft)
                files[safety_copy] = draft
            replace_tables(archive, manifest)
            jobs.fail_all("It was under way when the backup was made. Run it again.")
            # Models and the like come before the rows that name them, and the secrets once those are safe.
            _move({target: source for target, source in files.items() if not target.exists()})
        _move({target: source for target, source in files.items() if source.exists()})
    return Restored(manifest, safety_copy if safety_copy in files else None)


def _move(files: dict[Path, Path]) -> None:
    for target, source in files.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(source, target)


def _refuse_losses(archive: ZipFile, manifest: Manifest) -> None:
    if missing := _missing_from(archive, manifest):
        counts = ", ".join(f"{kind}: {count:,}" for kind, count in missing.items())
        raise Refusal(
            f"This Goldread holds work that the backup lacks ({counts}). Nothing was changed. Restore into "
            "an empty GOLDREAD_HOME and database, or add --replace, which first backs up what is here."
        )


def _missing_from(archive: ZipFile, manifest: Manifest) -> dict[str, int]:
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
