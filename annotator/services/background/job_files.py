"""The files that jobs leave to download. They are spare copies of patient data, so they do not stay."""

import json
import shutil
import time
import uuid
from collections.abc import Iterable
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import BinaryIO

from django.conf import settings

from annotator.models import Job
from annotator.storage import disk, kept
from annotator.storage.bulk import chunks
from mlcore.errors import Refusal

_REPORT_IDS = ".reports.json"
KEPT_FOR = timedelta(days=1)


def open_file(job: Job) -> BinaryIO:
    if job.state != Job.State.DONE or "file" not in job.result:
        raise Refusal("That job has no file. An export has one once it is done.")
    name: str = job.result["file"]
    try:
        return (job.folder / name).open("rb")
    except FileNotFoundError:
        raise Refusal("That file was kept for a day and is gone. Export it again.") from None


def keep_report_ids(job: Job, ids: Iterable[str]) -> None:
    """So that the audit log can name the reports of each download."""
    pieces = (json.dumps(chunk)[1:-1] for chunk in chunks(ids))
    (job.folder / _REPORT_IDS).write_text(f"[{', '.join(pieces)}]")


def report_ids(job: Job) -> list[str]:
    with suppress(FileNotFoundError):
        return list(json.loads((job.folder / _REPORT_IDS).read_text()))
    return []


def remove_old_files() -> None:
    disk.clear_scratch()
    kept.remove_orphans()
    for folder in Path(settings.HOME, "exports").glob("*"):
        with suppress(FileNotFoundError):
            if not _is_wanted(folder):
                shutil.rmtree(folder, ignore_errors=True)


def _is_wanted(folder: Path) -> bool:
    state = None
    with suppress(ValueError):
        state = Job.objects.filter(pk=uuid.UUID(folder.name)).values_list("state", flat=True).first()
    if state in (Job.State.FAILED, Job.State.CANCELLED):
        return False
    # A round with a transformer can take days over a large archive.
    return state == Job.State.RUNNING or time.time() - folder.stat().st_mtime < KEPT_FOR.total_seconds()
