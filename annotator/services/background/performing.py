"""Does a claimed job's work, and turns whatever goes wrong into a reason that a page can show."""

import logging

from django.utils.module_loading import import_string

from annotator.models import Job
from annotator.services.background import jobs
from mlcore.errors import Refusal

# By name, so that each job loads only the libraries that it needs.
PERFORMERS: dict[str, str] = {
    Job.Kind.IMPORT: "annotator.services.archive.uploads.perform",
    Job.Kind.ROUND: "annotator.services.learning.round_work.perform",
    Job.Kind.EXPORT: "annotator.services.export.downloads.perform",
    Job.Kind.LABELLING: "annotator.services.export.labelling.perform",
    Job.Kind.RELEASE: "annotator.services.export.releases.perform",
    Job.Kind.SELECTION: "annotator.services.archive.selections.perform",
    Job.Kind.TERM_TRIAL: "annotator.services.scheme.term_trials.perform",
    Job.Kind.VALIDATION: "annotator.services.evaluation.site_validation.perform",
}

log = logging.getLogger(__name__)


def perform(job: Job) -> None:
    try:
        import_string(PERFORMERS[job.kind])(job)
    except jobs.Interrupted:
        pass
    except Refusal as refusal:
        jobs.fail(job, str(refusal))
    except MemoryError:
        jobs.fail(job, "It ran out of memory. Free some, then run it again.")
    except OSError as error:
        log.exception("Job %s failed", job.pk)
        cause = error.strerror or type(error).__name__
        jobs.fail(job, f"A file could not be read or written: {cause}. Check the disk, then run it again.")
    except Exception as error:
        log.exception("Job %s failed", job.pk)
        jobs.fail(job, f"An unexpected {type(error).__name__} stopped it. The worker's log shows where.")
