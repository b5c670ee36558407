"""Imports, rounds, exports and labellings answer with a job, which the caller then follows."""

from uuid import UUID

from django.http import FileResponse, HttpRequest
from django.urls import reverse
from ninja import Router, Schema

from annotator.api.base import ADMINS, member_of
from annotator.models import Job
from annotator.services.background import job_files, jobs

router = Router(tags=["Jobs"])


class JobOut(Schema):
    id: UUID
    kind: str
    state: Job.State
    progress: float
    message: str
    url: str
    file: str | None
    # The job that this one has launched: an import's labelling.
    next: str | None

    @staticmethod
    def resolve_url(job: Job) -> str:
        return reverse("api:get_job", args=[job.pk])

    @staticmethod
    def resolve_next(job: Job) -> str | None:
        return reverse("api:get_job", args=[job.result["next"]]) if "next" in job.result else None

    @staticmethod
    def resolve_file(job: Job) -> str | None:
        return reverse("api:download_file", args=[job.pk]) if "file" in job.result else None


def _job(request: HttpRequest, job_id: UUID) -> Job:
    return member_of(request, ADMINS, jobs=job_id).project.jobs.get(pk=job_id)


@router.get("jobs/{job_id}", response=JobOut)
def get_job(request: HttpRequest, job_id: UUID) -> Job:
    """Follows a job. `message` is the step under way, then the outcome or the reason for failing."""
    jobs.fail_abandoned()
    return _job(request, job_id)


@router.post("jobs/{job_id}/cancel", response=JobOut)
def cancel_job(request: HttpRequest, job_id: UUID) -> Job:
    """Cancels a job, which then changes nothing."""
    jobs.cancel(_job(request, job_id))
    return _job(request, job_id)


@router.get("jobs/{job_id}/file")
def download_file(request: HttpRequest, job_id: UUID) -> FileResponse:
    """The file of a finished export or labelling. It is kept for a day."""
    return FileResponse(job_files.open_file(_job(request, job_id)), as_attachment=True)
