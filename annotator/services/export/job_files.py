"""The file that a finished job left to download."""

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import BinaryIO

from annotator.models import Job
from mlcore.errors import Refusal

_REPORT_IDS = ".reports.json"


def open_file(job: Job) -> BinaryIO:
    if job.state != Job.State.DONE or "file" not in job.result:
        raise Refusal("That job has no file. An export has one once it is done.")
    name: str = job.result["file"]
    try:
        return (job.folder / name).open("rb")
    except FileNotFoundError:
        raise Refusal("That file was kept for a day and is gone. Export it again.") from None


def keep_report_ids(job: Job, ids: Sequence[str]) -> None:
    """So that the audit log can name the reports of each download."""
    (job.folder / _REPORT_IDS).write_text(json.dumps(ids))


def report_ids(job: Job) -> list[str]:
    with suppress(FileNotFoundError):
        return list(json.loads((job.folder / _REPORT_IDS).read_text()))
    return []
