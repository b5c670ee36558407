"""Exports asked for in the browser. A job writes the file, so that no web request waits on it."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User

from annotator.models import Job, Project
from annotator.services.background import jobs
from annotator.services.export import exports
from mlcore.formats import write_jsonl


def launch(project: Project, what: str, author: User) -> Job:
    if what == "model":
        exports.model_folder(project)
    return jobs.launch(project, Job.Kind.EXPORT, {"what": what}, author)


def perform(job: Job) -> None:
    project, what = job.project, job.params["what"]
    if what == "model":
        job.folder.mkdir(parents=True)
        name = shutil.make_archive(
            str(job.folder / f"{project.name}-model"), "zip", exports.model_folder(project)
        )
        jobs.finish(job, "The model is ready.", file=Path(name).name)
    else:
        offer(job, f"{project.name}-{what}.jsonl", exports.EXPORTS[what](project, project.reports.included()))


def offer(job: Job, name: str, objects: Iterator[dict[str, Any]]) -> None:
    """Write the job's file and finish it. Only a finished job's file can be downloaded."""
    jobs.report_progress(job, "Writing the file", 0.3)
    job.folder.mkdir(parents=True)
    with (job.folder / name).open("wb") as out:
        count = write_jsonl(objects, out)
    jobs.finish(job, f"The file is ready. Records: {count:,}.", file=name, count=count)
