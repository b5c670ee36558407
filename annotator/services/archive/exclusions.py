"""Leaves reports out of rounds, figures, the queue and exports, and brings them back."""

from collections.abc import Iterable

from django.db import transaction

from annotator.models import Project, QueueItem, Report
from annotator.services.learning import evaluation_set
from annotator.services.reading import queue
from annotator.storage.write_lock import pieces
from mlcore.errors import Refusal
from mlcore.records import TEST

LONGEST_REASON = 200


def checked_reason(reason: str) -> str:
    reason = " ".join(reason.split())
    if not 0 < len(reason) <= LONGEST_REASON or "\0" in reason:
        raise Refusal(f"Give the reason for excluding, in up to {LONGEST_REASON} characters of plain text.")
    return reason


def exclude(project: Project, report_ids: Iterable[int], reason: str) -> int:
    """Readings and gold stay. A report that is excluded already keeps its first reason."""
    reason, count = checked_reason(reason), 0
    for chunk in pieces(report_ids):
        with transaction.atomic():
            project.lock()
            queue.set_aside(QueueItem.objects.filter(report__in=chunk))
            count += Report.objects.filter(pk__in=chunk).included().update(exclusion=reason)
    return count


def restore(project: Project, report_ids: Iterable[int]) -> int:
    count = 0
    for chunk in pieces(report_ids):
        with transaction.atomic():
            project.lock()
            excluded = Report.objects.filter(pk__in=chunk).excluded()
            for_evaluation = excluded.filter(split=TEST).exists()
            count += excluded.update(exclusion="")
            queue.resume(project, QueueItem.objects.filter(report__in=chunk))
            if for_evaluation:
                evaluation_set.queue_unread(project)
    return count
