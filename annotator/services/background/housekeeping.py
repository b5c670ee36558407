"""Uploads and downloads are spare copies of patient data, so they do not stay."""

import shutil
import time
from datetime import timedelta
from pathlib import Path

from django.conf import settings

from annotator.models import Job

KEPT_FOR = timedelta(days=1)


def remove_old_files() -> None:
    oldest = time.time() - KEPT_FOR.total_seconds()
    # A round with a transformer can take days over a large archive.
    in_use = {job.folder for job in Job.objects.filter(state=Job.State.RUNNING).only("pk")}
    for area in ("uploads", "exports"):
        for folder in Path(settings.HOME, area).glob("*"):
            if folder not in in_use and folder.stat().st_mtime < oldest:
                shutil.rmtree(folder, ignore_errors=True)
