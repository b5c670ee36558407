"""Does a claimed job's work, and turns whatever goes wrong into a reason that a page can show."""

import logging
import shutil

from django.db import InterfaceError, OperationalError, close_old_connections
from django.utils.module_loading import import_string

from annotator.models import Job
from annotator.services.background import jobs, shards
from annotator.storage import disk
from mlcore.errors import Refusal

# By name, so that each job loads only the libraries that it needs.
PERFORMERS: dict[str, str] = {
    Job.Kind.IMPORT: "annotator.services.archive.uploads.perform",
    Job.Kind.ROUND: "annotator.jobs.learning_round.perform",
    Job.Kind.EXPORT: "annotator.services.downloads.perform",
    Job.Kind.LABELLING: "annotator.jobs.labelling.perform",
    Job.Kind.NEW_REPORTS: "annotator.jobs.new_reports.perform",
    Job.Kind.LANGUAGE_MODEL: "annotator.services.labellers.trials.perform",
    Job.Kind.RELEASE: "annotator.services.releases.perform",
    Job.Kind.SELECTION: "annotator.services.archive.selections.perform",
    Job.Kind.TERM_TRIAL: "annotator.services.term_trials.perform",
    Job.Kind.VALIDATION: "annotator.jobs.site_validation.perform",
}
# For the jobs that are split into shards.
HELPERS: dict[str, str] = {Job.Kind.ROUND: "annotator.jobs.round_shards.help_with"}

log = logging.getLogger(__name__)


def perform(job: Job) -> None:
    try:
        if job.retried:
            shutil.rmtree(job.folder, ignore_errors=True)
        with disk.refusing_when_full():
            import_string(PERFORMERS[job.kind])(job)
    except Exception as error:
        # First, since recording the reason may need the space.
        if not jobs.is_taken_over(job):
            shutil.rmtree(job.folder, ignore_errors=True)
        if not isinstance(error, jobs.Interrupted):
            jobs.fail(job, _reason(job, error))


def help_with(job: Job) -> None:
    try:
        import_string(HELPERS[job.kind])(job)
    except Exception:
        if shards.wants_help(job):
            log.exception("This worker could not help with job %s, which goes on without it", job.pk)


def _reason(job: Job, error: Exception) -> str:
    if isinstance(error, Refusal):
        return str(error)
    if isinstance(error, MemoryError):
        return "It ran out of memory. Free some, then run it again."
    log.exception("Job %s failed", job.pk)
    if isinstance(error, OSError):
        cause = error.strerror or type(error).__name__
        return f"A file could not be read or written: {cause}. Check the disk, then run it again."
    if isinstance(error, OperationalError | InterfaceError):
        close_old_connections()
        return "The database stopped answering. Check that it runs, then run it again."
    return f"An unexpected {type(error).__name__} stopped it. The worker's log shows where."
