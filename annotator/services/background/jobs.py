"""The life of a job. Every change of state is a conditional UPDATE, so only one party can make it."""

import logging
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.db import Error, IntegrityError, transaction
from django.db.models import QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from annotator.celery import app
from annotator.models import Job, Project
from annotator.storage import storable, write_lock
from mlcore.errors import Refusal

TASK_NAME = "goldread.run_job"
HELP_TASK_NAME = "goldread.help_with_job"
RESEND_AFTER = timedelta(seconds=15)
LAST_CHANCE = timedelta(seconds=3)

log = logging.getLogger(__name__)


class Interrupted(Exception):
    """The job was cancelled or given up for lost, so its work must not be published."""


def launch(project: Project, kind: Job.Kind, params: dict[str, Any], author: User | None = None) -> Job:
    """Start a job, or return the same one if it is under way."""
    storable.check(params)
    fail_abandoned()
    try:
        with transaction.atomic():
            project.lock()
            if twin := project.jobs.filter(kind=kind, state__in=Job.ACTIVE, params=params).first():
                return twin
            job = project.jobs.create(kind=kind, params=params, author=author)
    except IntegrityError:
        raise Refusal("A round is already under way. Wait for it to end, or cancel it.") from None
    transaction.on_commit(lambda: send(job))
    return job


def broker() -> Any:
    """A connection that gives up quickly, so that no request hangs on a broker that is down."""
    on_redis = settings.CELERY_BROKER_URL.startswith("redis")
    timeouts = {"socket_connect_timeout": 2, "socket_timeout": 2} if on_redis else {}
    return app.connection_for_write(transport_options={"max_retries": 0, **timeouts})


def _broker_errors() -> tuple[type[Exception], ...]:
    """Loaded only once something has failed, which spares each command and job a quarter of a second."""
    from kombu.exceptions import OperationalError
    from redis import RedisError
    from sqlalchemy.exc import SQLAlchemyError

    return OperationalError, RedisError, SQLAlchemyError


def send(job: Job, queue: str | None = None, task: str = TASK_NAME) -> None:
    try:
        with broker() as connection:
            app.send_task(task, [str(job.pk)], queue=queue, connection=connection)
    except _broker_errors():
        log.warning("The broker cannot be reached; check CELERY_BROKER_URL. Job %s waits for it.", job.pk)


def invite(job: Job, worker_name: str) -> None:
    """Each worker listens to a queue of its own name, so that no worker takes another's invitation."""
    send(job, worker_name, HELP_TASK_NAME)


def _running(job: Job) -> QuerySet[Job]:
    """A first try that was given up for lost may wake up, and must not pass for the second."""
    return Job.objects.filter(pk=job.pk, state=Job.State.RUNNING, retried=job.retried)


def is_taken_over(job: Job) -> bool:
    """Whether its files belong to a second try by now."""
    # It is asked after a failure, which may have been the database's.
    with suppress(Error):
        return not job.retried and Job.objects.filter(pk=job.pk, retried=True).exists()
    return False


def _end(jobs: QuerySet[Job], state: Job.State, message: str, **fields: Any) -> bool:
    return bool(jobs.update(state=state, message=message, finished_at=timezone.now(), **fields))


def claim(job: Job) -> bool:
    waiting = Job.objects.filter(pk=job.pk, state=Job.State.WAITING, retried=job.retried)
    return bool(waiting.update(state=Job.State.RUNNING, heartbeat=timezone.now(), message="Starting"))


def beat(job: Job) -> bool:
    return bool(_running(job).update(heartbeat=timezone.now(), missed_at=None))


def report_progress(job: Job, step: str, progress: float) -> None:
    if step == job.message and abs(progress - job.progress) < 0.01:
        return
    job.message, job.progress = step, progress
    if not _running(job).update(message=step, progress=progress):
        raise Interrupted


def check_running(job: Job) -> None:
    if not _running(job).exists():
        raise Interrupted


def finish(job: Job, message: str, **result: Any) -> None:
    """Call this inside the transaction that publishes the job's work: it fails if the job was stopped."""
    if not _end(_running(job), Job.State.DONE, message, progress=1, result=result):
        raise Interrupted


def fail(job: Job, reason: str) -> None:
    _end(_running(job), Job.State.FAILED, reason)


def cancel(job: Job) -> None:
    with transaction.atomic():
        stored = Job.objects.filter(pk=job.pk)
        if any(it.can_be_cancelled for it in stored.select_for_update()):
            _end(stored, Job.State.CANCELLED, "It was cancelled.")


def fail_all(reason: str) -> None:
    _end(Job.objects.filter(state__in=Job.ACTIVE), Job.State.FAILED, reason)


def fail_abandoned() -> None:
    """A job whose worker is silent waits for another, but only once: it may be what killed the worker.

    In two steps: on SQLite, a long write by someone else keeps a healthy worker silent too.
    """
    running = Job.objects.filter(state=Job.State.RUNNING)
    silent = running.filter(heartbeat__lt=timezone.now() - settings.WORKER_SILENCE)

    def give_up() -> None:
        lost = silent.filter(missed_at__lt=timezone.now() - LAST_CHANCE)
        reason = (
            "Its worker stopped answering, also on a second try. Check its log and memory, then run it again."
        )
        _end(lost.filter(retried=True), Job.State.FAILED, reason)
        # As if its message were overdue, so that the next sweep of any worker sends it.
        again = {"retried": True, "missed_at": None, "heartbeat": timezone.now() - RESEND_AFTER}
        lost.update(state=Job.State.WAITING, message="Its worker was lost. Waiting to try once more", **again)
        silent.filter(missed_at=None).update(missed_at=Now())

    # Pages that poll come here, and must not wait for SQLite's write lock.
    if silent.exists():
        write_lock.unless_busy(give_up)


def resend_waiting() -> None:
    """A message is lost when the broker is down, or when a worker dies after fetching it."""
    overdue = Job.objects.filter(state=Job.State.WAITING, heartbeat__lt=timezone.now() - RESEND_AFTER)
    for job in overdue:
        if overdue.filter(pk=job.pk).update(heartbeat=timezone.now()):
            send(job)


def broker_answers() -> bool:
    try:
        with broker() as connection:
            connection.default_channel.queue_declare(app.conf.task_default_queue)
    except _broker_errors():
        return False
    return True
