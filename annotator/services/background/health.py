"""Whether the database, the broker and the workers answer."""

from contextlib import suppress

from django.db import DatabaseError

from annotator.celery import app
from annotator.selectors import workers
from annotator.services.background import jobs


def broker_answers() -> bool:
    with suppress(*jobs.BROKER_ERRORS), jobs.broker() as connection:
        connection.default_channel.queue_declare(app.conf.task_default_queue)
        return True
    return False


def count_workers() -> int | None:
    """None if the database, where they sign in, does not answer."""
    with suppress(DatabaseError):
        return workers.count_workers()
    return None
