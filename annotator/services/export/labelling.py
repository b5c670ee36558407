"""Labelling reports that are not in the project. `jobs.labelling` does it, in a job's process."""

from collections.abc import Sequence
from dataclasses import asdict

from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile

from annotator.models import Job, Project
from annotator.selectors.export import exports
from annotator.services.archive import uploads
from annotator.services.background import jobs
from mlcore.formats import ReadOptions


def launch(
    project: Project, files: Sequence["UploadedFile[bytes]"], options: ReadOptions, author: User
) -> Job:
    exports.model_folder(project)
    params = {"upload": str(uploads.keep(project, files)), "options": asdict(options)}
    return jobs.launch(project, Job.Kind.LABELLING, params, author)
