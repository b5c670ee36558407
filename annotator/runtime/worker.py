"""A Celery worker, and the sweep that looks after lost jobs."""

import logging
import os
import socket
import threading
import warnings

from celery.exceptions import SecurityWarning
from celery.signals import worker_shutting_down
from django.db import DatabaseError, close_old_connections
from django.utils import timezone

from annotator.celery import app
from annotator.models import Worker
from annotator.runtime.supervisor import worker_stopping
from annotator.services.archive import uploads
from annotator.services.background import housekeeping, jobs
from annotator.services.privacy import audit

# Two, so that an export need not wait for a long round.
JOBS_AT_ONCE = 2
SWEEP_SECONDS = 3

log = logging.getLogger(__name__)


def run(private_queue: str | None = None) -> None:
    """With a private queue, the worker serves only the command that started it."""
    name = f"{os.getpid()}@{socket.gethostname()}"
    # Its warning about running as root concerns pickled messages, and this worker takes only JSON.
    warnings.simplefilter("ignore", SecurityWarning)
    worker_shutting_down.connect(lambda **_: worker_stopping.set(), weak=False)
    if private_queue is None:
        threading.Thread(target=_sweep, args=[name], daemon=True).start()
    try:
        app.Worker(
            hostname=name,
            pool_cls="threads",
            concurrency=JOBS_AT_ONCE,
            queues=private_queue or [app.conf.task_default_queue, name],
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
            housekeeping.remove_old_files()
            uploads.discard_abandoned()
            Worker.objects.update_or_create(name=name, defaults={"seen_at": timezone.now()})
            jobs.fail_abandoned()
            jobs.resend_waiting()
            audit.store_waiting()
        except (DatabaseError, OSError):
            log.exception("The worker could not look after its jobs; it will try again")
            close_old_connections()
        worker_stopping.wait(SWEEP_SECONDS)
