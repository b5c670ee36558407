"""Exports asked for in the browser. A job writes the file, so that no web request waits on it."""

import shutil
from collections.abc import Callable, Iterable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import BinaryIO

from django.contrib.auth.models import User

from annotator.models import Cohort, Job, Project
from annotator.selectors.cohorts import criteria, table
from annotator.selectors.cohorts.matching import Matching
from annotator.selectors.export import exports
from annotator.selectors.export.export_file import Export
from annotator.services.background import job_files, jobs


def launch(project: Project, what: str, author: User, format: str = "jsonl", by: str = "report") -> Job:
    if what == "model":
        exports.model_folder(project)
        return jobs.launch(project, Job.Kind.EXPORT, {"what": what}, author)
    export = Export(what, format, by)
    export.check(project)
    return jobs.launch(project, Job.Kind.EXPORT, asdict(export), author)


def launch_cohort(cohort: Cohort, author: User, format: str, by: str) -> Job:
    criteria.read(cohort.criteria, cohort.project.scheme)
    # Not by its name: the audit log, which records the file's, holds nothing that anyone typed.
    name = f"{cohort.project.name}-cohort-{cohort.pk}-by-{by}{table.checked(format, by).writer.suffix}"
    params = {"what": "cohort", "criteria": cohort.criteria, "format": format, "by": by, "file": name}
    return jobs.launch(cohort.project, Job.Kind.EXPORT, params, author)


def perform(job: Job) -> None:
    project = job.project
    if job.params["what"] == "model":
        job.folder.mkdir(parents=True)
        name = shutil.make_archive(
            str(job.folder / f"{project.name}-model"), "zip", exports.model_folder(project)
        )
        jobs.finish(
            job, f"The model is ready. {exports.model_warning(project)}".strip(), file=Path(name).name
        )
    elif job.params["what"] == "cohort":
        matching = Matching(project, criteria.read(job.params["criteria"], project.scheme))
        rows = table.CohortTable(matching, job.params["format"], job.params["by"])
        offer(job, job.params["file"], rows.write, reports=rows.report_ids())
    else:
        export, reports = Export(**job.params), project.reports.included()
        write = partial(export.write, project, reports)
        remarks, held = export.remarks(project, reports), export.report_ids(project, reports)
        offer(job, export.file_name(project), write, remarks, reports=held)


def offer(
    job: Job, name: str, write: Callable[[BinaryIO], int], remarks: str = "", *, reports: Iterable[str] = ()
) -> None:
    """Write the job's file and finish it. Only a finished job's file can be downloaded."""
    jobs.report_progress(job, "Writing the file", 0.3)
    job.folder.mkdir(parents=True)
    job_files.keep_report_ids(job, reports)
    with (job.folder / name).open("wb") as out:
        count = write(out)
    jobs.finish(job, f"The file is ready. Records: {count:,}.{remarks}", file=name, count=count)
