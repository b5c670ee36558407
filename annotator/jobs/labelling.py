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
    project, upload = job.project, job.params["upload"]
    try:
        jobs.report_progress(job, "Reading the files", 0.1)
        model = load_model(exports.model_folder(project))
        options = incoming.options_for(model.scheme, ReadOptions(**job.params["options"]))
        records = read_records(uploads.paths(project, upload), options, model.scheme, keep_repeats=True)
    finally:
        uploads.discard(project, upload)
    if options.deidentify:
        records = list(map(deidentifying.for_import(records).record, records))
    downloads.offer(
        job, f"{project.name}-labels.jsonl", partial(write_jsonl, label_with_model(model, records))
    )
