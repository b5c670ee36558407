"""The Celery task. Each job has a process of its own, so it can be stopped and its memory comes back."""

import errno
import signal
import subprocess
import threading
from contextlib import suppress

from django.db import DatabaseError, close_old_connections, connection

from annotator.models import Job
from annotator.runtime.processes import child
from annotator.services import disk
from annotator.services.background import jobs

BEAT_SECONDS = 1

worker_stopping = threading.Event()


def supervise(job_id: str) -> None:
    try:
        job = Job.objects.filter(pk=job_id).first()
        if job and not worker_stopping.is_set() and jobs.claim(job):
            with child("perform_job", job_id) as process:
                _watch(job, process)
            _record_end(job, _reason(process.returncode))
    finally:
        connection.close()


def _watch(job: Job, process: subprocess.Popen[bytes]) -> None:
    while process.poll() is None and not worker_stopping.is_set() and _is_wanted(job):
        with suppress(subprocess.TimeoutExpired):
            process.wait(BEAT_SECONDS)


def _is_wanted(job: Job) -> bool:
    try:
        # A job that is done may still be tidying up.
        return jobs.beat(job) or Job.objects.filter(pk=job.pk, state=Job.State.DONE).exists()
    except DatabaseError:
        close_old_connections()
        return True


def _record_end(job: Job, reason: str) -> None:
    """This changes nothing if the job has ended by itself. It outwaits a database that is full or away."""
    while True:
        try:
            return jobs.fail(job, reason)
        except DatabaseError:
            close_old_connections()
            if worker_stopping.wait(BEAT_SECONDS):
                return None


def _reason(exit_code: int) -> str:
    if worker_stopping.is_set():
        return "Its worker was stopped. Run it again."
    if exit_code == -signal.SIGKILL:
        return "Its process was killed, most often for lack of memory. Free some, then run it again."
    if exit_code == errno.ENOSPC:
        return disk.FULL
    return f"Its process ended with code {exit_code}. See the worker's log, then run it again."
