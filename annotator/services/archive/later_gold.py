"""An import's gold for stored reports. It cannot be hidden, so its rows are made ready before the lock."""

import json
from collections.abc import Iterator
from typing import IO

from django.db import connection
from django.utils import timezone

from annotator.models import Batch, Gold, GoldSource, QueueItem, SchemeVersion, Verdict
from annotator.services.reading import gold, queue
from annotator.storage import bulk
from mlcore.annotation import Annotation

_COLUMNS = "report_id", "annotation", "source", "readers", "version_id"


class LaterGold:
    """Inside `staging.alone`, where no other import can bring or take back a verdict."""

    def __init__(self, batch: Batch, version: SchemeVersion, file: IO[bytes]) -> None:
        self._batch, self._version, self._file = batch, version, file
        self.report_ids: list[int] = []

    def prepare(self, stated: dict[int, Annotation]) -> None:
        if not stated:
            return
        rows = [
            (
                it.report_id,
                _as_text(stated[it.report_id]),
                _as_text(it.annotation),
                it.source,
                json.dumps(it.readers),
            )
            for it in gold.foreseen(self._batch.project, as_verdicts(self._batch, self._version, stated))
        ]
        self._file.write(f"{json.dumps(rows)}\n".encode())
        self.report_ids += stated

    def store(self) -> None:
        """With the project locked."""
        batch, project = self._batch, self._batch.project
        version = Gold._meta.get_field("version").get_db_prep_save(self._version.pk, connection)
        origin = version, batch.pk, connection.ops.adapt_datetimefield_value(timezone.now())
        for rows in self._pieces():
            report_ids = [row[0] for row in rows]
            items = QueueItem.objects.filter(report__in=report_ids)
            queue.set_aside(items, answered_by=batch)
            verdicts = ((pk, stated, GoldSource.IMPORT.value, "[]", *origin) for pk, stated, *_ in rows)
            bulk.insert(Verdict, (*_COLUMNS, "batch_id", "created_at"), verdicts)
            # These may have been read since their rows were made.
            queued = set(items.values_list("report", flat=True))
            gold.refresh(project, queued)
            Gold.objects.filter(pk__in=set(report_ids) - queued).delete()
            merged = ((pk, *it, version, project.pk) for pk, _, *it in rows if pk not in queued)
            bulk.insert(Gold, (*_COLUMNS, "project_id"), merged)
        bulk.update_statistics(len(self.report_ids), Verdict, Gold)

    def _pieces(self) -> Iterator[list[tuple[int, str, str, str, str]]]:
        self._file.seek(0)
        return map(json.loads, self._file)


def _as_text(annotation: Annotation) -> str:
    return json.dumps(annotation.as_json())


def as_verdicts(batch: Batch, version: SchemeVersion, stated: dict[int, Annotation]) -> list[Verdict]:
    origin = {"batch_id": batch.pk, "version_id": version.pk, "source": GoldSource.IMPORT}
    return [Verdict(report_id=pk, annotation=it, **origin) for pk, it in stated.items()]
