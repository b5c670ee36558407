"""Uploaded files, kept until a job has imported or labelled them."""

import os
import shutil
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict
from datetime import UTC, datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.contrib.auth.models import User
from django.core.files.storage import FileSystemStorage
from django.core.files.uploadedfile import UploadedFile
from django.utils import timezone

from annotator.models import Job, Project
from annotator.selectors.export import exports
from annotator.services.archive import importing, incoming, suggestions, uploads
from annotator.services.archive.outcome import Imported
from annotator.services.background import jobs
from annotator.services.learning import new_reports
from mlcore.errors import Refusal
from mlcore.formats import GB, LARGEST_UPLOAD, ReadOptions

# After their last use. They are raw, whatever the import will do to them.
KEPT_FOR = timedelta(minutes=10)


def _folder(project: Project, upload: uuid.UUID | str) -> Path:
    return Path(settings.HOME, "uploads", f"{project.pk}-{upload}")


def keep(project: Project, files: Sequence["UploadedFile[bytes]"]) -> uuid.UUID:
    if (size := sum(file.size or 0 for file in files)) > LARGEST_UPLOAD:
        raise Refusal(
            f"The files have {size / GB:.1f} GB, and an upload may have {LARGEST_UPLOAD // GB} GB. "
            "Zip or split them, or use 'goldread import_reports' on the server."
        )
    upload = uuid.uuid4()
    try:
        # A folder each, since a text file's name is its report's id and must not be changed to be unique.
        for number, file in enumerate(files):
            FileSystemStorage(_folder(project, upload) / f"{number:04}").save(file.name, file)
    except BaseException:
        # What has arrived may be what fills the disk.
        discard(project, upload)
        raise
    return upload


def paths(project: Project, upload: uuid.UUID | str) -> list[Path]:
    found = sorted(_folder(project, upload).glob("*/*"))
    if not found:
        raise Refusal(
            "The uploaded files are no longer here: they were imported, discarded, or left unused for "
            f"{KEPT_FOR.seconds // 60} minutes. Upload them again."
        )
    os.utime(_folder(project, upload))
    return found


def discard(project: Project, upload: uuid.UUID | str) -> None:
    shutil.rmtree(_folder(project, upload), ignore_errors=True)


def launch(
    project: Project,
    upload: uuid.UUID,
    options: ReadOptions,
    author: User,
    via: str = "browser",
    *,
    label: bool = False,
) -> Job:
    params = {"upload": str(upload), "options": asdict(options), "via": via} | (
        {"label": True} if label else {}
    )
    return jobs.launch(project, Job.Kind.IMPORT, params, author)


def perform(job: Job) -> None:
    options = ReadOptions(**job.params["options"])
    try:
        _import(job, options)
    except BaseException:
        # Other files wait, so that the admin can go back to their columns.
        if options.deidentify and not jobs.is_taken_over(job):
            discard(job.project, job.params["upload"])
        raise
    discard(job.project, job.params["upload"])


def _import(job: Job, options: ReadOptions) -> None:
    files = paths(job.project, job.params["upload"])
    jobs.report_progress(job, "Reading the files", 0.1)
    via = job.params.get("via", "browser")
    with incoming.read(job.project.scheme, files, options, project=job.project, via=via) as read:
        jobs.report_progress(job, f"Storing {len(read.records):,} reports", 0.5)
        with _storing(job.project, read, options, job.author) as outcome:
            then = (
                {"next": str(new_reports.launch(job.project, job.author).pk)} if "label" in job.params else {}
            )
            jobs.finish(job, read.outcome(outcome), **then)


def store(project: Project, read: incoming.Incoming, options: ReadOptions, author: User | None = None) -> str:
    """Returns the outcome."""
    with _storing(project, read, options, author) as outcome:
        return read.outcome(outcome)


@contextmanager
def _storing(
    project: Project, read: incoming.Incoming, options: ReadOptions, author: User | None
) -> Iterator[Imported]:
    """The block runs in the transaction that publishes the import."""
    if options.suggestions:
        with suggestions.storing(project, read, options, author) as outcome:
            yield outcome
        return
    staged = importing.staged(project, read.records, read.file_names, author, corrections=options.corrections)
    with staged as it, it.publishing():
        yield it.outcome


def discard_abandoned() -> None:
    """Raw files must not outlast a de-identifying job that was cancelled or died, or a forgotten preview."""
    for folder in Path(settings.HOME, "uploads").glob("*-*"):
        asked = Job.objects.filter(params__upload=folder.name.partition("-")[2])
        if asked.filter(state__in=Job.ACTIVE).exists():
            continue
        with suppress(FileNotFoundError):
            ends = asked.values_list("finished_at", flat=True)
            used = max([datetime.fromtimestamp(folder.stat().st_mtime, UTC), *filter(None, ends)])
            is_forgotten = timezone.now() - used > KEPT_FOR
            if is_forgotten or asked.filter(params__options__deidentify=True).exists():
                shutil.rmtree(folder)


def launch_labelling(
    project: Project, files: Sequence["UploadedFile[bytes]"], options: ReadOptions, author: User
) -> Job:
    """For reports that are not to be imported. `jobs.labelling` does the work."""
    exports.model_folder(project)
    params = {"upload": str(uploads.keep(project, files)), "options": asdict(options)}
    return jobs.launch(project, Job.Kind.LABELLING, params, author)
