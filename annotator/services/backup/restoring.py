"""Puts a backup in place of the database in one transaction, so that a failure changes nothing."""

import lzma
import shutil
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import BadZipFile, ZipFile

from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.db import DataError, IntegrityError, OperationalError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from annotator.models import Project
from annotator.services.archive import columns, staging
from annotator.services.background import jobs
from annotator.services.backup import tables, writing
from annotator.services.backup.manifest import (
    HOME_FOLDER,
    SAFETY_COPIES,
    Manifest,
    is_backed_up,
    read_manifest,
    table_entry,
    too_new,
)
from annotator.services.reading import gold
from annotator.storage import disk, kept
from mlcore.errors import Refusal

# Tables to which people add and whose rows never change, by what users call a row.
_WORK = {
    "projects": "annotator.project",
    "scheme versions": "annotator.schemeversion",
    "imports": "annotator.batch",
    "sets of labellers' answers": "annotator.answerset",
    "readings": "annotator.reading",
    "notes": "annotator.note",
    "cohorts": "annotator.cohort",
    "releases": "annotator.release",
    "withdrawals of patients": "annotator.withdrawal",
}
# What zipfile raises depends on which byte is wrong.
_DAMAGE = (BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError, KeyError, OSError)
_LOCK_ATTEMPTS = 100


@dataclass(frozen=True)
class Restored:
    manifest: Manifest
    # A backup of what was there before, if there was a project.
    safety_copy: Path | None


def restore(path: Path, *, replace: bool = False) -> Restored:
    """Without `replace`, it refuses to take away work that the backup lacks."""
    with _opened(path) as (archive, manifest), TemporaryDirectory(dir=disk.scratch()) as folder:
        files = _unpack_files(archive, manifest, Path(folder))
        draft = Path(folder, f"before-restore-{timezone.now():%Y%m%d-%H%M%S-%f}.zip")
        safety_copy = Path(settings.HOME, SAFETY_COPIES, draft.name)
        # SQLite changes tables only with its checks off, and cannot turn them off in a transaction.
        with staging.alone(None), connection.constraint_checks_disabled(), transaction.atomic():
            _lock_tables()
            if not replace:
                _refuse_losses(archive, manifest)
            if Project.objects.exists():
                writing.write(draft)
                files[safety_copy] = draft
            _replace_tables(archive, manifest)
            jobs.fail_all("It was under way when the backup was made. Run it again.")
            # Models and the like come before the rows that name them, and the secrets once those are safe.
            _move({target: source for target, source in files.items() if not target.exists()})
        _move({target: source for target, source in files.items() if source.exists()})
    # Both may quote reports that the backup lacks.
    kept.forget_all()
    columns.prune()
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


@contextmanager
def _opened(path: Path) -> Iterator[tuple[ZipFile, Manifest]]:
    """The backup, once it is known to be whole, and no newer than this Goldread."""
    with path.open("rb") as file:
        try:
            archive = ZipFile(file)
            manifest = read_manifest(archive)
            for name in [
                *map(table_entry, manifest.tables),
                *(f"{HOME_FOLDER}/{it}" for it in manifest.files),
            ]:
                with archive.open(name) as entry:
                    # Reading an entry to its end checks its checksum.
                    while entry.read(1 << 20):
                        pass
        except _DAMAGE:
            raise _damaged(path) from None
        if set(manifest.migrations) - set(MigrationLoader(None).graph.nodes):
            raise too_new(manifest)
        yield archive, manifest


def _damaged(path: object) -> Refusal:
    return Refusal(f"{path} is damaged, or is not a Goldread backup. Nothing was changed. Use another copy.")


def _unpack_files(archive: ZipFile, manifest: Manifest, folder: Path) -> dict[Path, Path]:
    """Each file's place in the home, and where it waits."""
    files = {}
    for name in manifest.files:
        if not name or Path(name).is_absolute() or ".." in Path(name).parts or not is_backed_up(name):
            raise _damaged(archive.filename)
        files[settings.HOME / name] = source = Path(archive.extract(f"{HOME_FOLDER}/{name}", folder))
        source.chmod(0o600)
    return files


def _table_names() -> list[str]:
    return [connection.ops.quote_name(name) for name in connection.introspection.django_table_names(True)]


def _lock_tables() -> None:
    """No save may slip in after the check for losses. On SQLite, the transaction has seen to that."""
    if connection.vendor == "sqlite":
        return
    for _ in range(_LOCK_ATTEMPTS):
        try:
            with transaction.atomic(), connection.cursor() as cursor:
                # Shorter than PostgreSQL's wait for a deadlock, so that this gives way and no request fails.
                cursor.execute("SET LOCAL lock_timeout = '200ms'")
                cursor.execute(f"LOCK TABLE {', '.join(_table_names())}")
                return
        except OperationalError:
            time.sleep(0.1)
    raise Refusal("The database stays busy. Wait for jobs and backups to end, then restore again.")


def _replace_tables(archive: ZipFile, manifest: Manifest) -> None:
    """Inside a transaction: make the tables as the backup had them, fill them, and bring them up to date."""
    used_ids = tables.last_ids(apps)
    with connection.schema_editor() as editor:
        for name in _table_names():
            editor.execute(editor.sql_delete_table % {"table": name})
    MigrationRecorder(connection).flush()
    executor = MigrationExecutor(connection)
    # One plan for all: as targets, the early migrations of an app would mean going back to them.
    latest = executor.migration_plan(executor.loader.graph.leaf_nodes())
    plan = [step for step in latest if (step[0].app_label, step[0].name) in manifest.migrations]
    then = executor.migrate(None, plan).apps
    models = tables.stored_in(then)
    if set(models) != set(manifest.tables):
        raise _damaged(archive.filename)
    # On PostgreSQL, this also defers again the references that a migration made immediate.
    connection.check_constraints()
    for label, table in manifest.tables.items():
        with _fitting(label), archive.open(table_entry(label)) as lines:
            if tables.load(models[label], tables.read(models[label], table, lines)) != table.rows:
                raise _damaged(archive.filename)
    with _fitting("a reference between tables"):
        connection.check_constraints()
    tables.continue_ids(then, used_ids)
    MigrationExecutor(connection, _check_references).migrate(executor.loader.graph.leaf_nodes())
    # Nothing is left to migrate, but this adds the later tables' permissions.
    call_command("migrate", verbosity=0, interactive=False)
    gold.rebuild_stale()


def _check_references(*_: object) -> None:
    """PostgreSQL alters no table whose changed rows still wait for their references to be checked."""
    if connection.vendor == "postgresql":
        connection.check_constraints()


@contextmanager
def _fitting(part: str) -> Iterator[None]:
    try:
        yield
    except (DataError, IntegrityError, TypeError, ValueError) as error:
        # Not the error's own words, which may quote a report.
        raise Refusal(
            f"The backup does not fit this database: {part} gave {type(error).__name__}. Nothing was "
            "changed. Restore it with the Goldread and the kind of database that made it."
        ) from None
