"""What a backup holds: the manifest, the tables, and all the home's files but those known not to matter."""

import datetime
from collections.abc import Iterator
from pathlib import Path
from typing import Literal
from zipfile import ZipFile, is_zipfile

from django.conf import settings
from django.db import connection
from pydantic import BaseModel, ValidationError

from mlcore.errors import Refusal

NAME = "manifest.json"
VERSION = 1
HOME_FOLDER = "home"
SAFETY_COPIES = "backups"


class TableShape(BaseModel):
    columns: list[str]
    rows: int


class _Stamp(BaseModel):
    format: Literal["goldread-backup"]
    version: int
    goldread: str


class Manifest(_Stamp):
    created_at: datetime.datetime
    # The app and name of each applied migration, which together fix the shape of the tables.
    migrations: list[tuple[str, str]]
    # By model label. Each is a file with one JSON array a row.
    tables: dict[str, TableShape]
    files: list[str]

    def summary(self) -> str:
        kinds = ("project", "report", "reading")
        counts = [f"{kind.title()}s: {self.tables[f'annotator.{kind}'].rows:,}." for kind in kinds]
        return " ".join([*counts, f"Files: {len(self.files):,}."])


def table_entry(label: str) -> str:
    return f"tables/{label}.jsonl"


def too_new(stamp: _Stamp) -> Refusal:
    return Refusal(
        f"This backup is from a newer Goldread ({stamp.goldread}) than this one. Upgrade, then restore it."
    )


def read_manifest(archive: ZipFile) -> Manifest:
    try:
        content = archive.read(NAME)
        if (stamp := _Stamp.model_validate_json(content)).version > VERSION:
            raise too_new(stamp)
        return Manifest.model_validate_json(content)
    except (KeyError, ValidationError):
        raise Refusal(
            f"{archive.filename} is not a Goldread backup. Give a file that 'goldread backup' wrote."
        ) from None


# Spare copies, earlier backups, and encoders as downloaded: a model folder has its own.
_LEFT_OUT = ("uploads", "exports", SAFETY_COPIES, "encoders", "lost+found")


def is_backed_up(name: str) -> bool:
    """`name` is relative to the home."""
    path, top = Path(settings.HOME, name), Path(name).parts[0]
    return not (
        top in _LEFT_OUT
        or top.startswith((".", "goldread.sqlite3", "broker.sqlite3"))
        or top.endswith(".lock")
        or (connection.vendor == "sqlite" and str(path).startswith(str(connection.settings_dict["NAME"])))
    )


def home_files() -> Iterator[str]:
    for top in sorted(settings.HOME.iterdir()):
        # A ZIP archive here is a backup that someone keeps in the home.
        if is_backed_up(top.name) and not is_zipfile(top):
            paths = sorted(top.rglob("*")) if top.is_dir() else [top]
            yield from (path.relative_to(settings.HOME).as_posix() for path in paths if path.is_file())
