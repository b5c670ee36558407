"""The file that a finished job left to download."""

from typing import BinaryIO

from annotator.models import Job
from mlcore.errors import Refusal


def open_file(job: Job) -> BinaryIO:
    if job.state != Job.State.DONE or "file" not in job.result:
        raise Refusal("That job has no file. An export has one once it is done.")
    name: str = job.result["file"]
    try:
        return (job.folder / name).open("rb")
    except FileNotFoundError:
        raise Refusal("That file was kept for a day and is gone. Export it again.") from None
