"""What a record means for the report that is stored under its id.

Text never changes under a reading. A correction is a new report with the same id and the next revision, and
the one that it replaces stays, excluded, with its readings.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from annotator.models import Batch, Gold, QueueItem, Report
from annotator.models.reports import text_hash
from annotator.services.archive import word_search
from annotator.services.chunks import chunks
from annotator.services.reading import queue
from mlcore.errors import Refusal
from mlcore.records import Edition, Record, Status

REPLACED = "Replaced by a correction"
CANCELLED = "Cancelled by the system that sent it"
_COLUMNS = ("site", "patient", "date")


@dataclass
class Matcher:
    batch: Batch
    # Whether another text under a known id is a correction, even if its file does not say so.
    takes_corrections: bool
    counts: Counter[str] = field(default_factory=Counter)
    # The new revisions of reports that had gold or were in the queue.
    to_read: list[int] = field(default_factory=list)

    def match(self, records: Sequence[Record]) -> dict[str, int | None]:
        """For each known id, the report that has the record's text. None if the record is out of date."""
        given = {record.id: record for record in records}
        stored = list(self.batch.project.reports.filter(external_id__in=given))
        earlier = {(report.external_id, report.text_hash) for report in stored if report.replaced}
        found: dict[str, int | None] = {}
        filled, corrected, cancelled = [], [], []
        for report in (report for report in stored if not report.replaced):
            record, found[report.external_id] = given[report.external_id], None
            if record.patient and report.patient not in ("", record.patient):
                raise _conflict(record, "patient")
            if record.is_cancelled:
                cancelled += [report] * _is_newer(record, report)
            elif record.text == report.text and not (
                report.exclusion == CANCELLED and _is_newer(record, report)
            ):
                found[record.id] = report.pk
                filled += [report] * _fill_in(report, record)
            elif self._corrects(record, report, (record.id, text_hash(record.text)) in earlier):
                corrected.append(report)
        Report.objects.bulk_update(filled, [*_COLUMNS, "edition"], batch_size=200)
        word_search.index(filled)
        self._cancel(cancelled, given)
        self.counts.update(known=len(found) - len(corrected) - len(cancelled))
        return found | self._replace(corrected, given)

    def _corrects(self, record: Record, report: Report, was_its_text: bool) -> bool:
        if record.edition and report.edition:
            is_tie = record.edition.as_json() == report.edition
            return _is_newer(record, report) or (is_tie and not was_its_text)
        if was_its_text or (record.edition and record.edition.status == Status.PRELIMINARY):
            return False
        if self.takes_corrections or (record.edition and record.edition.status == Status.CORRECTED):
            return True
        raise _conflict(record, "text", " If it is a correction, import with corrections (--corrections).")

    def _cancel(self, reports: list[Report], given: dict[str, Record]) -> None:
        queue.withdraw(QueueItem.objects.filter(report__in=reports))
        for report in reports:
            report.exclusion, report.edition = (
                report.exclusion or CANCELLED,
                given[report.external_id].edition,
            )
        Report.objects.bulk_update(reports, ["exclusion", "edition"], batch_size=200)
        self.counts.update(cancelled=len(reports))

    def _replace(self, reports: list[Report], given: dict[str, Record]) -> dict[str, int]:
        items = QueueItem.objects.filter(report__in=reports)
        wanted = set(items.filter(state__in=QueueItem.WAITING).values_list("report", flat=True))
        queue.withdraw(items)
        wanted.update(Gold.objects.filter(report__in=reports).values_list("pk", flat=True))
        Report.objects.filter(pk__in=[report.pk for report in reports]).update(
            replaced=True, exclusion=REPLACED
        )
        revisions = Report.objects.bulk_create(self._next(it, given[it.external_id]) for it in reports)
        word_search.index(revisions)
        self.to_read += [new.pk for old, new in zip(reports, revisions, strict=True) if old.pk in wanted]
        self.counts.update(corrected=len(revisions))
        return {report.external_id: report.pk for report in revisions}

    def _next(self, report: Report, record: Record) -> Report:
        by_hand = max(Edition.of(Status.CORRECTED), Edition.from_json(report.edition) or Edition(0))
        return Report(
            project_id=report.project_id,
            batch=self.batch,
            external_id=report.external_id,
            revision=report.revision + 1,
            edition=record.edition or (by_hand._replace(cancelled=False) if report.edition else None),
            text=record.text,
            text_hash=text_hash(record.text),
            meta=report.meta | record.meta,
            split=report.split,
            evaluation_chance=report.evaluation_chance,
            exclusion="" if report.exclusion == CANCELLED else report.exclusion,
            **{column: getattr(record, column) or getattr(report, column) for column in _COLUMNS},
        )


def reinstate(batch: Batch) -> list[int]:
    """Before a batch is deleted: make the revisions that it replaced the current ones again."""
    reinstated = []
    for chunk in chunks(
        list(batch.reports.filter(revision__gt=1).only("external_id", "revision", "exclusion"))
    ):
        successors = {(report.external_id, report.revision - 1): report for report in chunk}
        for report in batch.project.reports.filter(external_id__in=[it.external_id for it in chunk]):
            if successor := successors.get((report.external_id, report.revision)):
                was_cancelled = report.edition and Edition(*report.edition).cancelled
                report.replaced, report.exclusion = False, CANCELLED if was_cancelled else successor.exclusion
                report.save(update_fields=["replaced", "exclusion"])
                reinstated.append(report.pk)
    return reinstated


def _is_newer(record: Record, report: Report) -> bool:
    return record.edition is not None and record.edition > (Edition.from_json(report.edition) or Edition(0))


def _fill_in(report: Report, record: Record) -> bool:
    """Give the report the columns that it lacks, and say whether it changed."""
    changed = _is_newer(record, report)
    for column in _COLUMNS:
        stored, given = getattr(report, column), getattr(record, column)
        if stored and given and stored != given and not record.edition:
            raise _conflict(record, column)
        if given and (not stored or _is_newer(record, report)):
            setattr(report, column, given)
            changed = True
    if _is_newer(record, report):
        report.edition = record.edition
    return changed


def _conflict(record: Record, column: str, remedy: str = "") -> Refusal:
    return Refusal(
        f"The project has a report '{record.id}' with another {column}. "
        f"Give this one an id of its own, or leave it out.{remedy}"
    )
