"""Where rounds keep what the rules found: one file for each block of a project's reports.

The files quote the reports, and may be deleted at any time. Backups leave out what starts with a dot.
"""

import shutil
import uuid
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.db import transaction

from annotator.models import Project

REPORTS_PER_BLOCK = 5000
_CHECKSUM_BYTES = 4


def block_of(report_id: int) -> int:
    return (report_id - 1) // REPORTS_PER_BLOCK


def _root() -> Path:
    return Path(settings.HOME, ".kept")


def _path(project_id: int, block: int) -> Path:
    return _root() / str(project_id) / f"{block}.block"


def _checksum(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(_CHECKSUM_BYTES)


def read(project_id: int, block: int) -> bytes | None:
    """None if it is missing or damaged."""
    with suppress(OSError), _path(project_id, block).open("rb") as file:
        checksum, content = file.read(_CHECKSUM_BYTES), file.read()
        return content if content and _checksum(content) == checksum else None
    return None


def write(project_id: int, block: int, content: Callable[[], bytes]) -> None:
    """`content` must leave out the reports that are gone by the time it is called.

    The file exists by then, so `forget` finds it if one goes later. If it cannot be written, nothing is kept.
    """
    path = _path(project_id, block)
    partial = path.with_suffix(f".{uuid.uuid4().hex}.partial")
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("wb") as out:
                stored = content()
                out.writelines([_checksum(stored), stored])
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)


def forget(project_id: int, report_ids: Iterable[int]) -> None:
    """In the transaction that deletes these reports, or once they are hidden."""
    paths = [_path(project_id, block) for block in set(map(block_of, report_ids))]

    def remove() -> None:
        for path in paths:
            # The unfinished ones first, since they may be about to take its place.
            for file in [*path.parent.glob(f"{path.stem}.*.partial"), path]:
                file.unlink(missing_ok=True)

    # Now, in case the process ends with the transaction, and then for whatever a job has written meanwhile.
    remove()
    transaction.on_commit(remove)


def forget_all() -> None:
    shutil.rmtree(_root(), ignore_errors=True)


def remove_unfinished(project_id: int) -> None:
    """What killed processes have left."""
    for partial in _path(project_id, 0).parent.glob("*.partial"):
        partial.unlink(missing_ok=True)


def remove_orphans() -> None:
    """The files of projects that are gone."""
    if folders := list(_root().glob("*")):
        wanted = set(map(str, Project.objects.values_list("pk", flat=True)))
        for folder in (it for it in folders if it.name not in wanted):
            shutil.rmtree(folder, ignore_errors=True)
