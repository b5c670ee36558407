"""Labels reports that are not in the project. A worker does it, since the model may need torch."""

from functools import partial

from annotator.models import Job
from annotator.selectors.export import exports
from annotator.services import downloads
from annotator.services.archive import incoming, uploads
from annotator.services.background import jobs
from annotator.services.privacy import deidentifying
from mlcore.formats import ReadOptions, read_records, write_jsonl
from mlcore.predictions import label_with_model
from mlcore.voters import load_model


def perform(job: Job) -> None:
    try:
        _label(job)
    finally:
        # Not sooner: if the worker is killed, the second try needs them.
        if not jobs.is_taken_over(job):
            uploads.discard(job.project, job.params["upload"])


def _label(job: Job) -> None:
    project = job.project
    jobs.report_progress(job, "Reading the files", 0.1)
    model = load_model(exports.model_folder(project))
    options = incoming.options_for(model.scheme, ReadOptions(**job.params["options"]))
    files = uploads.paths(project, job.params["upload"])
    records = read_records(files, options, model.scheme, keep_repeats=True)
    if options.deidentify:
        records = list(map(deidentifying.for_import(records).record, records))
    downloads.offer(
        job, f"{project.name}-labels.jsonl", partial(write_jsonl, label_with_model(model, records))
    )
