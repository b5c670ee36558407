"""Stores and deletes a batch's rows unseen, so that an import is all or nothing and no reader waits for it.

On PostgreSQL that is one transaction. SQLite has one write lock, so there the rows are written in many short
transactions while their batch is hidden (see `models.hiding`), and a last one shows them. Whoever has hidden
a batch holds a file's lock, so a hidden batch without that is the remains of a killed process.
"""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.contrib.auth.models import User
from django.db import DatabaseError, connection, transaction
from django.db.models import Count, Max, Min, QuerySet
from django.utils import timezone
from filelock import FileLock, Timeout

from annotator.models import AnswerSet, Batch, LabellerAnswer, Note, Project, QueueItem, Report
from annotator.models.hiding import seeing_hidden
from annotator.storage import kept, write_lock
from mlcore.errors import Refusal

# The first and the last id of a batch's reports.
Span = tuple[int, int]
_LAST_ID = 2**63 - 1


@contextmanager
def alone(project: Project | None, *, in_request: bool = False) -> Iterator[None]:
    """Waits until no import or the like is under way, and lets none begin. Comes before other locks."""
    if connection.vendor != "sqlite":
        with transaction.atomic(), connection.cursor() as cursor:
            if project:
                cursor.execute("SELECT pg_advisory_xact_lock(%s)", [project.pk])
            yield
        return
    with ExitStack() as stack:
        try:
            stack.enter_context(_file_lock(settings.WRITE_PATIENCE.total_seconds() if in_request else -1))
        except Timeout:
            raise Refusal(write_lock.BUSY) from None
        _delete_hidden()
        try:
            yield
        finally:
            # On a full disk, say, it stays hidden until the next try.
            with suppress(DatabaseError):
                _delete_hidden()


def _file_lock(seconds: float) -> FileLock:
    return FileLock(Path(settings.HOME, ".import.lock"), timeout=seconds)


@contextmanager
def hidden_batch(project: Project, file_names: Sequence[str], author: User | None) -> Iterator[Batch]:
    """Only this thread sees it and its new reports. All of it goes, unless `show` is called and committed."""
    names = [name.encode(errors="replace").decode() for name in file_names]
    with alone(project), seeing_hidden():
        first = Report.objects.aggregate(last=Max("pk", default=0))["last"] + 1
        yield project.batches.create(
            file_names=names, added=0, author=author, hidden_from=first, hidden_to=_LAST_ID
        )


def show(batch: Batch) -> None:
    """Inside a transaction. The import dates from now, since no round before has seen it."""
    batch.hidden_from, batch.hidden_to, batch.created_at = None, None, timezone.now()
    batch.save()


def span_of(batch: Batch) -> Span | None:
    """None if it cannot be hidden: in a database that came from PostgreSQL, imports may be interleaved."""
    own = batch.reports.aggregate(first=Min("pk", default=0), last=Max("pk", default=0), count=Count("pk"))
    span = own["first"], own["last"]
    is_unbroken = (
        connection.vendor == "sqlite" and Report.objects.filter(pk__range=span).count() == own["count"]
    )
    return span if is_unbroken else None


def remove(batch: Batch, span: Span | None) -> None:
    """Inside `alone` and a transaction: the batch is gone for everyone, and its rows follow."""
    if span is None:
        return _delete(batch)
    for model in QueueItem, Note:
        model.objects.filter(report__gte=span[0], report__lte=span[1]).delete()
    batch.amendments.all().delete()
    Batch.objects.filter(pk=batch.pk).update(hidden_from=span[0], hidden_to=span[1])
    return None


def has_remains() -> bool:
    return _hidden().exists()


def clear_remains() -> None:
    """Delete what a killed process has left hidden."""
    with suppress(Timeout), _file_lock(0):
        _delete_hidden()


def _hidden() -> QuerySet[Batch]:
    return Batch._base_manager.filter(hidden_from__isnull=False)


def _delete_hidden() -> None:
    with seeing_hidden():
        for batch in _hidden():
            _delete(batch)


def _delete(batch: Batch) -> None:
    kept.forget(batch.project_id, batch.reports.values_list("pk", flat=True))
    for rows in LabellerAnswer.objects.filter(answer_set__batch=batch), batch.reports.all():
        write_lock.delete_in_pieces(rows)
    with transaction.atomic():
        # Those that were only about its reports.
        AnswerSet.objects.filter(project=batch.project_id, answers=None).delete()
        batch.delete()
