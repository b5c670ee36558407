"""A frozen release's files."""

import hashlib
import json
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from django.conf import settings

from annotator.models import Project, Release
from annotator.selectors import patient_keys
from mlcore.errors import Refusal


def find(project: Project, name: str) -> Release | None:
    """Names that differ only in case are one name, as they would be one file on many disks."""
    wanted = unicodedata.normalize("NFC", name).casefold()
    releases = project.releases.defer("data_sheet")
    return next((release for release in releases if release.name.casefold() == wanted), None)


def path_of(release: Release) -> Path:
    return Path(settings.HOME, "releases", f"{release.sha256}.jsonl")


def digest_of(file: BinaryIO) -> str:
    file.seek(0)
    digest = hashlib.sha256()
    while block := file.read(1 << 20):
        digest.update(block)
    file.seek(0)
    return digest.hexdigest()


def file_name(release: Release, suffix: str) -> str:
    return f"{release.project.name}-{release.name}.{suffix}"


def open_gold(release: Release) -> BinaryIO:
    """The file to hand out. A withdrawn patient's text leaves Goldread no more."""
    if release.withdrawals.exists():
        raise Refusal(patient_keys.withdrawal_warning(release))
    return _open(release)


def reports_in(release: Release) -> Iterator[tuple[str, str]]:
    """Each report's id and patient."""
    with _open(release) as file:
        yield from ((record["id"], record.get("patient") or "") for record in map(json.loads, file))


def has_file(release: Release) -> bool:
    return path_of(release).exists()


def _open(release: Release) -> BinaryIO:
    """The release's file, once its bytes are known to be those that were frozen."""
    remedy = f"Restore releases/{path_of(release).name} in the data folder from a backup."
    try:
        file = path_of(release).open("rb")
    except FileNotFoundError:
        raise Refusal(f"The file of the release '{release.name}' is missing. {remedy}") from None
    if digest_of(file) != release.sha256:
        file.close()
        raise Refusal(f"The file of the release '{release.name}' has changed since it was frozen. {remedy}")
    return file


def sheet_of(release: Release) -> bytes:
    """The data sheet as it was frozen, under a warning if a patient has withdrawn since."""
    warning = patient_keys.withdrawal_warning(release)
    return (f"**{warning}**\n\n{release.data_sheet}" if warning else release.data_sheet).encode()
