"""The workers that have shown a sign of life."""

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from annotator.models import Worker
from annotator.storage import write_lock


def live_workers() -> QuerySet[Worker]:
    return Worker.objects.filter(seen_at__gte=timezone.now() - settings.WORKER_SILENCE)


def count_workers() -> int:
    count = live_workers().count()
    last = None if count else Worker.objects.order_by("seen_at").last()
    # No worker can give a sign of life while someone holds SQLite's write lock.
    if last and not write_lock.unless_busy():
        return Worker.objects.filter(seen_at__gte=last.seen_at - settings.WORKER_SILENCE).count()
    return count


def worker_is_alive() -> bool:
    return count_workers() > 0
