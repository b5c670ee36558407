"""The archive's layout, and the manifest that says what it holds."""

import datetime
from typing import Literal
from zipfile import ZipFile

from pydantic import BaseModel, ValidationError

from mlcore.errors import Refusal

NAME = "manifest.json"
VERSION = 1
HOME_FOLDER = "home"


class Table(BaseModel):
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
    tables: dict[str, Table]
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
