"""An import's changes to reports that were there before it. Each is recorded, so that it can be undone."""

from collections import defaultdict
from typing import Any

from annotator.models import Amendment, Batch, QueueItem, Reason, Report
from annotator.services.archive import word_index
from annotator.services.reading import queue
from annotator.storage import bulk
from annotator.storage.chunks import chunks
from mlcore.records import TEST

CANCELLED = "Cancelled by the system that sent it"


class Amender:
    """Changes reports in memory, until `save`."""

    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        self._pending: dict[int, Amendment] = {}

    def change(self, report: Report, **fields: Any) -> None:
        for name, value in fields.items():
            if value != getattr(report, name):
                amendment = self._pending.setdefault(
                    report.pk, Amendment(batch=self._batch, report=report, before={})
                )
                amendment.before.setdefault(name, getattr(report, name))
                setattr(report, name, value)

    def save(self) -> None:
        joined = [pk for pk, amendment in self._pending.items() if "split" in amendment.before]
        sighted = QueueItem.objects.filter(report__in=joined, blind=False).exclude(
            state__in=[QueueItem.State.SETTLED, QueueItem.State.DISPUTED, QueueItem.State.WITHDRAWN]
        )
        for item_id, report_id in sighted.values_list("pk", "report"):
            self._pending[report_id].blinded.append(item_id)
        sighted.update(blind=True)
        _store(Amendment.objects.bulk_create(self._pending.values()))
        self._pending = {}


def undo(batch: Batch) -> list[int]:
    """Returns the ids of the reports that are as they were again."""
    undone = []
    for chunk in chunks(list(batch.amendments.values_list("pk", flat=True))):
        amendments = list(Amendment.objects.filter(pk__in=chunk).select_related("report"))
        for amendment in amendments:
            report = amendment.report
            for name, value in amendment.before.items():
                # An admin who has restored or excluded it since has the last word.
                if name != "exclusion" or report.exclusion == CANCELLED:
                    setattr(report, name, value)
        _store(amendments)
        QueueItem.objects.filter(pk__in=[pk for it in amendments for pk in it.blinded]).update(blind=False)
        items = QueueItem.objects.filter(report__in=[amendment.report_id for amendment in amendments])
        queue.withdraw(items.filter(reason=Reason.EVALUATION).exclude(report__split=TEST))
        undone += [amendment.report_id for amendment in amendments]
    return undone


def _store(amendments: list[Amendment]) -> None:
    by_fields = defaultdict(list)
    for amendment in amendments:
        by_fields[frozenset(amendment.before)].append(amendment.report)
    for fields, reports in by_fields.items():
        bulk.update(reports, sorted(fields))
        if "patient" in fields:
            word_index.index(reports)
