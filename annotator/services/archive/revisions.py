"""What a record means for the report that is stored under its id.

Text never changes under a reading. A correction is a new report with the same id and the next revision, and
the one that it replaces stays, excluded, with its readings. Any other change is recorded as an amendment, so
that it can be undone.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from annotator.models import Amendment, Batch, Gold, QueueItem, Reason, Report
from annotator.models.reports import text_hash
from annotator.services.archive import search_texts
from annotator.services.archive.outcome import Imported
from annotator.services.reading import queue
from annotator.storage import bulk
from annotator.storage.bulk import chunks
from mlcore.errors import Refusal
from mlcore.records import TEST, Edition, Record, Status

CANCELLED = "Cancelled by the system that sent it"
REPLACED = "Replaced by a correction"
_COLUMNS = ("site", "patient", "date")


class _Amender:
    """Changes reports in memory, until `save`."""

    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        self._pending: dict[int, Amendment] = {}

    @property
    def changed(self) -> list[Report]:
        return [amendment.report for amendment in self._pending.values()]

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
        _store_amended(Amendment.objects.bulk_create(self._pending.values()))
        self._pending = {}


def undo_amendments(batch: Batch) -> list[int]:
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
        _store_amended(amendments)
        QueueItem.objects.filter(pk__in=[pk for it in amendments for pk in it.blinded]).update(blind=False)
        items = QueueItem.objects.filter(report__in=[amendment.report_id for amendment in amendments])
        queue.withdraw(items.filter(reason=Reason.EVALUATION).exclude(report__split=TEST))
        undone += [amendment.report_id for amendment in amendments]
    return undone


def _store_amended(amendments: list[Amendment]) -> None:
    by_fields = defaultdict(list)
    for amendment in amendments:
        by_fields[frozenset(amendment.before)].append(amendment.report)
    for fields, reports in by_fields.items():
        bulk.update(reports, sorted(fields))
        if "patient" in fields:
            search_texts.index(reports)


class Clash(Refusal):
    """A record differs from the stored report of its id, and does not say that it corrects it."""

    def __init__(self, record_id: str, column: str) -> None:
        self.record_id, self.column = record_id, column
        self.cause = f"The project has a report '{record_id}' with another {column}."
        super().__init__(
            f"{self.cause} Give this one an id of its own, leave it out, or import it as a correction "
            "(--corrections)."
        )


class Reviser:
    def __init__(self, batch: Batch, takes_corrections: bool, outcome: Imported) -> None:
        """With `takes_corrections`, a difference is a correction even if its file does not say so."""
        self.batch, self.takes_corrections, self.outcome = batch, takes_corrections, outcome
        self._amender = _Amender(batch)
        # The new revisions of reports that had gold or were in the queue.
        self.to_read: list[int] = []

    def match(self, records: Sequence[Record]) -> dict[str, int | None]:
        """For each known id, the report that has the record's text. None if the record is out of date."""
        given = {record.id: record for record in records}
        found, corrected, cancelled = self._compare(given)
        self._cancel(cancelled, given)
        self.outcome.known += len(found) - len(corrected) - len(cancelled)
        found |= self._replace(corrected, given)
        self._amender.save()
        return found

    def survey(self, records: Sequence[Record]) -> tuple[dict[str, int | None], set[str]]:
        """In place of `match`, without writing. Also gives the ids whose reports it would change."""
        found, corrected, cancelled = self._compare({record.id: record for record in records})
        return found, {it.external_id for it in (*corrected, *cancelled, *self._amender.changed)}

    def _compare(self, given: dict[str, Record]) -> tuple[dict[str, int | None], list[Report], list[Report]]:
        histories = defaultdict(list)
        for report in self.batch.project.reports.filter(external_id__in=given).order_by("revision", "pk"):
            histories[report.external_id].append(report)
        found: dict[str, int | None] = dict.fromkeys(histories)
        corrected, cancelled = [], []
        for *earlier, report in histories.values():
            record = given[report.external_id]
            if record.patient and report.patient not in ("", record.patient) and not self.takes_corrections:
                raise Clash(record.id, "patient")
            is_newer = _is_newer(record, report)
            if record.is_cancelled:
                cancelled += [report] * is_newer
            elif record.text == report.text and not (report.exclusion == CANCELLED and is_newer):
                found[record.id] = report.pk
                self._amend(report, earlier, record)
            elif self._corrects(record, report, earlier):
                corrected.append(report)
                if record.patient and report.patient not in ("", record.patient):
                    self._correct_column("patient", record.patient, report, earlier)
            else:
                self.outcome.outdated.append(record.id)
        return found, corrected, cancelled

    def _corrects(self, record: Record, report: Report, earlier: list[Report]) -> bool:
        was_its_text = any(record.text == revision.text for revision in earlier)
        if record.edition and report.edition:
            is_tie = record.edition.as_json() == report.edition
            return _is_newer(record, report) or (is_tie and not was_its_text)
        if record.edition and record.edition.status == Status.PRELIMINARY:
            return False
        if was_its_text:
            # An old file undoes a correction by hand if asked to, but never one by the hospital's system.
            return self.takes_corrections and Edition.from_json(report.edition) == _by_hand(earlier[-1])
        if self.takes_corrections or (record.edition and record.edition.status == Status.CORRECTED):
            return True
        raise Clash(record.id, "text")

    def _amend(self, report: Report, earlier: list[Report], record: Record) -> None:
        """The text is the same. Fill in the columns that the report lacks, and correct the others."""
        is_newer = _is_newer(record, report)
        may_replace = is_newer or self.takes_corrections
        for column in _COLUMNS:
            stored, given = getattr(report, column), getattr(record, column)
            if not given or given == stored:
                continue
            if stored and not may_replace:
                if not record.edition:
                    raise Clash(record.id, column)
                continue
            self._correct_column(column, given, report, earlier)
        meta = report.meta | record.meta if may_replace else report.meta | record.meta | report.meta
        if meta != report.meta:
            self._amender.change(report, meta=meta)
            self._note("with new values in further columns", report)
        if meta != meta | record.meta:
            self.outcome.differing.append(record.id)
        if is_newer:
            self._amender.change(report, edition=record.edition)
            self._note("with a later status or time", report)
        if record.split == TEST != report.split:
            self._amender.change(report, split=TEST, evaluation_chance=1)
            self._note("moved to the evaluation set", report)

    def _correct_column(self, column: str, given: object, report: Report, earlier: list[Report]) -> None:
        stored = getattr(report, column)
        # Earlier revisions too, or withdrawing the wrong patient would still delete the report.
        for revision in [*(it for it in earlier if stored and getattr(it, column) == stored), report]:
            self._amender.change(revision, **{column: given})
        self._note(f"with a {'corrected' if stored else 'new'} {column}", report)

    def _note(self, change: str, report: Report) -> None:
        self.outcome.changed[change].append(report.external_id)

    def _cancel(self, reports: list[Report], given: dict[str, Record]) -> None:
        queue.set_aside(QueueItem.objects.filter(report__in=reports))
        for report in reports:
            edition = given[report.external_id].edition
            self._amender.change(report, exclusion=report.exclusion or CANCELLED, edition=edition)
            self._note("excluded as cancelled", report)
        self.outcome.cancelled += len(reports)

    def _replace(self, reports: list[Report], given: dict[str, Record]) -> dict[str, int]:
        items = QueueItem.objects.filter(report__in=reports)
        wanted = set(items.filter(state__in=QueueItem.UNANSWERED).values_list("report", flat=True))
        queue.set_aside(items)
        wanted.update(Gold.objects.filter(report__in=reports).values_list("pk", flat=True))
        Report.objects.filter(pk__in=[report.pk for report in reports]).update(
            replaced=True, exclusion=REPLACED
        )
        revisions = Report.objects.bulk_create(self._next(it, given[it.external_id]) for it in reports)
        search_texts.index(revisions)
        self.to_read += [new.pk for old, new in zip(reports, revisions, strict=True) if old.pk in wanted]
        self.outcome.corrected += len(revisions)
        for report in reports:
            self._note("with a corrected text", report)
            if _was_cancelled(report) and not report.exclusion:
                # An admin had restored it, and it must come back that way.
                self._amender.change(report, exclusion=REPLACED)
        return {report.external_id: report.pk for report in revisions}

    def _next(self, report: Report, record: Record) -> Report:
        joins_evaluation = record.split == TEST != report.split
        return Report(
            project_id=report.project_id,
            batch=self.batch,
            external_id=report.external_id,
            revision=report.revision + 1,
            edition=record.edition or _by_hand(report),
            text=record.text,
            text_hash=text_hash(record.text),
            meta=report.meta | record.meta,
            split=TEST if joins_evaluation else report.split,
            evaluation_chance=1 if joins_evaluation else report.evaluation_chance,
            exclusion="" if report.exclusion == CANCELLED else report.exclusion,
            **{column: getattr(record, column) or getattr(report, column) for column in _COLUMNS},
        )


def corrections_of(batch: Batch) -> list[int]:
    return list(batch.reports.filter(revision__gt=1).values_list("pk", flat=True))


def reinstate(batch: Batch, corrections: list[int]) -> list[int]:
    """Before a batch is deleted: make the revisions that it replaced the current ones again."""
    reinstated = []
    for some in chunks(corrections):
        chunk = Report.objects.filter(pk__in=some).only("external_id", "revision", "exclusion")
        successors = {(report.external_id, report.revision - 1): report for report in chunk}
        for report in batch.project.reports.filter(external_id__in=[it.external_id for it in chunk]):
            if successor := successors.get((report.external_id, report.revision)):
                report.replaced = False
                report.exclusion = successor.exclusion or (CANCELLED if _was_cancelled(report) else "")
                report.save(update_fields=["replaced", "exclusion"])
                reinstated.append(report.pk)
    return reinstated


def _was_cancelled(report: Report) -> bool:
    return report.edition is not None and Edition(*report.edition).cancelled


def _is_newer(record: Record, report: Report) -> bool:
    return record.edition is not None and record.edition > (Edition.from_json(report.edition) or Edition(0))


def _by_hand(report: Report) -> Edition | None:
    """The edition of a correction to this report from a file that has none."""
    edition = Edition.from_json(report.edition)
    return edition and max(Edition.of(Status.CORRECTED), edition)._replace(cancelled=False)
