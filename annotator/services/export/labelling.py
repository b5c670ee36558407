"""Labels reports that are not in the project. A worker does it, since the model may need torch."""

from collections.abc import Sequence
from dataclasses import asdict

from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile

from annotator.models import Job, Project
from annotator.services.archive import importing, uploads
from annotator.services.background import jobs
from annotator.services.export import downloads, exports
from mlcore.formats import ReadOptions, read_records
from mlcore.labelling import label_with_model


def launch(
    project: Project, files: Sequence["UploadedFile[bytes]"], options: ReadOptions, author: User
) -> Job:
    exports.model_folder(project)
    params = {"upload": str(uploads.keep(project, files)), "options": asdict(options)}
    return jobs.launch(project, Job.Kind.LABELLING, params, author)


def perform(job: Job) -> None:
    # Imported here, to keep the learning libraries out of the web process.
    from mlcore.learners.storage import load_model

    project, upload = job.project, job.params["upload"]
    try:
        jobs.report_progress(job, "Reading the files", 0.1)
        model = load_model(exports.model_folder(project))
        options = importing.options_for(model.scheme, ReadOptions(**job.params["options"]))
        records = read_records(uploads.paths(project, upload), options, model.scheme, keep_repeats=True)
    finally:
        uploads.discard(project, upload)
    downloads.offer(job, f"{project.name}-labels.jsonl", label_with_model(model, records))
