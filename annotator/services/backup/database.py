"""Replaces the tables with a backup's. All of it runs inside the restore's transaction."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from zipfile import ZipFile

from django.apps import apps
from django.core.management import call_command
from django.db import DataError, IntegrityError, OperationalError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder

from annotator.services.backup import tables
from annotator.services.backup.manifest import Manifest, table_entry
from annotator.services.backup.opening import damaged
from annotator.services.reading import gold
from mlcore.errors import Refusal

_LOCK_ATTEMPTS = 100


def _table_names() -> list[str]:
    return [connection.ops.quote_name(name) for name in connection.introspection.django_table_names(True)]


def lock_tables() -> None:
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


def replace_tables(archive: ZipFile, manifest: Manifest) -> None:
    """Make the tables as they were when the backup was made, fill them, and bring them up to date."""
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
        raise damaged(archive.filename)
    # On PostgreSQL, this also defers again the references that a migration made immediate.
    connection.check_constraints()
    for label, table in manifest.tables.items():
        with _fitting(label), archive.open(table_entry(label)) as lines:
            if tables.load(models[label], tables.read(models[label], table, lines)) != table.rows:
                raise damaged(archive.filename)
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
