"""Downloads and temporary files are spare copies of patient data, so they do not stay."""

import shutil
import time
import uuid
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from django.conf import settings

from annotator.models import Job
from annotator.storage import disk

KEPT_FOR = timedelta(days=1)


def remove_old_files() -> None:
    disk.clear_scratch()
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
