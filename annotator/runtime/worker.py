"""A Celery worker, its tasks, and the sweep that looks after lost jobs.

Each job has a process of its own, so it can be stopped and its memory comes back.
"""

import errno
import logging
import os
import signal
import socket
import subprocess
import sys
import threading
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress

from celery.exceptions import SecurityWarning
from celery.signals import worker_shutting_down
from django.db import DatabaseError, close_old_connections, connection
from django.utils import timezone

from annotator.celery import app
from annotator.models import Job, Worker
from annotator.runtime.cores import SpareCores
from annotator.runtime.processes import child
from annotator.services.archive import columns, staging, uploads
from annotator.services.background import job_files, jobs, shards
from annotator.services.privacy import audit
from annotator.storage import disk, write_lock

# Two, so that an export need not wait for a long round.
JOBS_AT_ONCE = 2
SWEEP_SECONDS = 3
BEAT_SECONDS = 1

log = logging.getLogger(__name__)
worker_stopping = threading.Event()
# The jobs that this worker runs itself.
_own_jobs: set[str] = set()


def run() -> None:
    name = f"{os.getpid()}@{socket.gethostname()}"
    # Its warning about running as root concerns pickled messages, and this worker takes only JSON.
    warnings.simplefilter("ignore", SecurityWarning)
    worker_shutting_down.connect(lambda **_: worker_stopping.set(), weak=False)
    threading.Thread(target=_sweep, args=[name], daemon=True).start()
    threading.Thread(target=_derive, daemon=True).start()
    try:
        app.Worker(
            hostname=name,
            pool_cls="threads",
            concurrency=JOBS_AT_ONCE,
            queues=[app.conf.task_default_queue, name],
            quiet=True,
            redirect_stdouts=False,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        ).start()
    finally:
        Worker.objects.filter(name=name).delete()


def _sweep(name: str) -> None:
    while not worker_stopping.is_set():
        try:
            # First, since the rest cannot write to a full disk.
            job_files.remove_old_files()
            uploads.discard_abandoned()
            Worker.objects.update_or_create(name=name, defaults={"seen_at": timezone.now()})
            jobs.fail_abandoned()
            jobs.resend_waiting()
            audit.store_waiting()
            if staging.has_remains():
                threading.Thread(target=_clear_remains, daemon=True).start()
        except (DatabaseError, OSError):
            log.exception("The worker could not look after its jobs; it will try again")
            close_old_connections()
        worker_stopping.wait(SWEEP_SECONDS)


def _clear_remains() -> None:
    """Beside the sweep, since it may take minutes. If it fails, a later sweep starts it again."""
    with closing(connection), suppress(DatabaseError), write_lock.giving_way():
        staging.clear_remains()


def _derive() -> None:
    """Apart from the sweep, which must not fall silent while a million reports are indexed."""
    if sys.platform == "linux":
        # There, of this thread alone.
        os.nice(10)
    earlier: list[columns.Missing] = []
    while not worker_stopping.wait(SWEEP_SECONDS):
        try:
            columns.prune()
            if earlier and disk.has_room():
                columns.catch_up(earlier, worker_stopping.is_set)
            earlier = columns.missing()
        # Whatever it is: if this thread ended, deleted reports would stay in the index.
        except Exception:
            log.exception("The worker could not index the reports; it will try again")
            close_old_connections()


@contextmanager
def standing_in(job: Job) -> Iterator[Future[None]]:
    """For a command that waits, when no worker takes its job. It is spared a worker's start."""
    worker_stopping.clear()
    with ThreadPoolExecutor(1) as thread:
        try:
            yield thread.submit(supervise, str(job.pk))
        finally:
            worker_stopping.set()


def supervise(job_id: str) -> None:
    try:
        job = Job.objects.filter(pk=job_id).first()
        if job and not worker_stopping.is_set() and jobs.claim(job):
            _own_jobs.add(job_id)
            # A job that is done may still be tidying up.
            is_done = Job.objects.filter(pk=job_id, state=Job.State.DONE).exists
            exit_code = _run(job, [], lambda: jobs.beat(job) or is_done())
            _own_jobs.remove(job_id)
            _record_end(job, _reason(exit_code))
    finally:
        connection.close()


def lend_a_hand(job_id: str) -> None:
    """Do shards of another worker's job. Whatever happens here, that worker sees the job through."""
    try:
        running = Job.objects.filter(pk=job_id, state=Job.State.RUNNING)
        if job_id not in _own_jobs and (job := running.first()) and shards.wants_help(job):
            _run(job, ["--shards"], running.exists)
    finally:
        connection.close()


def _run(job: Job, options: list[str], is_wanted: Callable[[], bool]) -> int:
    with child("perform_job", str(job.pk), *options) as process, SpareCores(job) as cores:
        while process.poll() is None and not worker_stopping.is_set() and _unless_refuted(is_wanted):
            with suppress(DatabaseError, OSError):
                cores.use()
            with suppress(subprocess.TimeoutExpired):
                process.wait(BEAT_SECONDS)
    return process.returncode


def _unless_refuted(is_wanted: Callable[[], bool]) -> bool:
    try:
        # A sign of life must not wait behind the job's own writing.
        with write_lock.going_first():
            return is_wanted()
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


app.task(supervise, name=jobs.TASK_NAME)
app.task(lend_a_hand, name=jobs.HELP_TASK_NAME)
