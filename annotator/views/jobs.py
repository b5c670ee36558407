"""Following, cancelling and repeating a job, and fetching its file."""

import uuid

from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotator.models import Job
from annotator.selectors import workers
from annotator.services.background import job_files, jobs
from annotator.views.access import ProjectRequest, for_admins


@for_admins
def detail(request: ProjectRequest, job_id: uuid.UUID) -> HttpResponse:
    jobs.fail_abandoned()
    job = get_object_or_404(request.project.jobs, pk=job_id)
    context = {"job": job, "no_worker": job.state == Job.State.WAITING and not workers.worker_is_alive()}
    return render(request, "jobs/_status.html" if request.htmx else "jobs/detail.html", context)


@require_POST
@for_admins
def cancel(request: ProjectRequest, job_id: uuid.UUID) -> HttpResponse:
    job = get_object_or_404(request.project.jobs, pk=job_id)
    jobs.cancel(job)
    return redirect(job)


@require_POST
@for_admins
def retry(request: ProjectRequest, job_id: uuid.UUID) -> HttpResponse:
    job = get_object_or_404(request.project.jobs, pk=job_id)
    return redirect(jobs.launch(request.project, Job.Kind(job.kind), job.params, request.user))


@for_admins
def download(request: ProjectRequest, job_id: uuid.UUID) -> FileResponse:
    job = get_object_or_404(request.project.jobs, pk=job_id, state=Job.State.DONE, result__has_key="file")
    return FileResponse(job_files.open_file(job), as_attachment=True)
