"""Waits for a round, or for the labelling of new reports, from the command line."""

import time
from collections.abc import Callable
from contextlib import ExitStack

from annotator.models import Job, Project
from annotator.runtime import worker
from annotator.selectors import workers
from annotator.services.background import jobs
from annotator.services.learning import new_reports, rounds
from mlcore.errors import Refusal
from mlcore.loop import RoundSettings

POLL_SECONDS = 0.1
# A worker that was just killed still counts as alive, so one that does not take the job is not waited for.
PATIENCE_SECONDS = 4


def run_round(project: Project, settings: RoundSettings, say: Callable[[str], object], llm: int = 0) -> Job:
    """Run a round to its end, after the one under way if there is one."""
    _wait_for_round(project, say)
    job = rounds.launch(project, settings, llm=llm)
    return _see_through(job, say, "The round did not finish; the last model and labels stay.")


def label_new_reports(project: Project, say: Callable[[str], object]) -> Job:
    """After the round under way, if there is one, so that its model labels them."""
    _wait_for_round(project, say)
    project.refresh_from_db()
    # Steps would fill a nightly log.
    failed = "The reports are imported, but not all are labelled. Run the same command again."
    return _see_through(new_reports.launch(project), lambda _: None, failed)


def _wait_for_round(project: Project, say: Callable[[str], object]) -> None:
    if not jobs.broker_answers():
        raise Refusal("The broker cannot be reached. Start it, or correct CELERY_BROKER_URL.")
    if earlier := rounds.active_job(project):
        say("Waiting for the round that is under way")
        say(_wait(earlier, say).message)


def _see_through(job: Job, say: Callable[[str], object], failed: str) -> Job:
    try:
        _wait(job, say)
    except (KeyboardInterrupt, Refusal):
        jobs.cancel(job)
        raise
    if job.state != Job.State.DONE:
        raise Refusal(f"{failed} {job.message}")
    return job


def _wait(job: Job, say: Callable[[str], object]) -> Job:
    """Return the job once it has ended. This process sees to it if no worker does."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    own, said = None, ""
    with ExitStack() as stack:
        while job.active:
            if own and own.done():
                # With what stopped it, unless another worker was quicker.
                own.result()
            if job.state == Job.State.WAITING:
                if own is None and (time.monotonic() > deadline or not workers.worker_is_alive()):
                    own = stack.enter_context(worker.standing_in(job))
            elif job.message != said:
                say(said := job.message)
            time.sleep(POLL_SECONDS)
            jobs.fail_abandoned()
            was_retried = job.retried
            job.refresh_from_db()
            if job.retried != was_retried:
                stack.close()
                own, deadline = None, time.monotonic() + PATIENCE_SECONDS
    return job
