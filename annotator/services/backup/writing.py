"""Writes a backup: as at one moment, whole or not at all, and while readers go on."""

from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from django.apps import apps
from django.conf import settings
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from annotator.services.backup import manifest, tables
from annotator.services.backup.manifest import Manifest, TableShape
from annotator.storage import disk
from annotator.storage.write_lock import snapshot
from mlcore.errors import Refusal


def write(path: Path) -> Manifest:
    path = path.resolve()
    if path.exists() and not (path.is_file() and _may_replace(path)):
        raise Refusal(f"{path} exists and is not a backup. Name another file.")
    with disk.replacing(path, mode=0o600) as out:
        return _write_archive(out)


def _may_replace(path: Path) -> bool:
    """An empty file, or one that starts as a ZIP archive does, so that a damaged backup can be renewed."""
    with path.open("rb") as file:
        return file.read(2) in (b"", b"PK")


def _write_archive(out: IO[bytes]) -> Manifest:
    with ZipFile(out, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
        with snapshot():
            created_at, loader = timezone.now(), MigrationLoader(connection)
            migrations = sorted(set(loader.applied_migrations) & set(loader.graph.nodes))
            dumped = _add_tables(archive)
        # A file is in place before the row that names it, so all that those rows name is there by now.
        files = _add_files(archive)
        contents = Manifest(
            format="goldread-backup",
            version=manifest.VERSION,
            goldread=version("goldread"),
            created_at=created_at,
            migrations=migrations,
            tables=dumped,
            files=files,
        )
        archive.writestr(manifest.NAME, contents.model_dump_json(indent=1))
    return contents


def _add_tables(archive: ZipFile) -> dict[str, TableShape]:
    dumped = {}
    for label, model in tables.stored_in(apps).items():
        with archive.open(manifest.table_entry(label), "w", force_zip64=True) as entry:
            dumped[label] = tables.dump(model, entry)
    return dumped


def _add_files(archive: ZipFile) -> list[str]:
    added = []
    for name in manifest.home_files():
        # A round may be clearing away a model that it never published.
        with suppress(FileNotFoundError):
            archive.write(settings.HOME / name, f"{manifest.HOME_FOLDER}/{name}")
            added.append(name)
    return added
