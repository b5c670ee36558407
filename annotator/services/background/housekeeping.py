"""Uploads and downloads are spare copies of patient data, so they do not stay."""

import shutil
import time
from datetime import timedelta
from pathlib import Path

from django.conf import settings

KEPT_FOR = timedelta(days=1)


def remove_old_files() -> None:
    oldest = time.time() - KEPT_FOR.total_seconds()
    for area in ("uploads", "exports"):
        for folder in Path(settings.HOME, area).glob("*"):
            if folder.stat().st_mtime < oldest:
                shutil.rmtree(folder, ignore_errors=True)
