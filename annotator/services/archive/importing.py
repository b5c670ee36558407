"""Stores records as reports: all of them or none, and none twice."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from django.contrib.auth.models import User
from django.db import transaction

from annotator.models import Batch, Project, QueueItem, Report, Source, Verdict
from annotator.models.reports import text_hash
from annotator.services.archive import word_search
from annotator.services.chunks import chunks
from annotator.services.evaluation import evaluation_set
from annotator.services.reading import gold, queue
from mlcore.errors import Refusal
from mlcore.formats import ReadOptions, read_records
from mlcore.records import TEST, Record, spans_as_json
from mlcore.scheme import Scheme
from mlcore.text import language

_COLUMNS = ("text", "site", "patient", "date")
_REMARKS_SHOWN = 20


@dataclass(frozen=True)
class Imported:
    added: int
    known: int
    gold: int
    evaluation: int

    def __str__(self) -> str:
        return (
            f"Reports added: {self.added:,}. Already there: {self.known:,}. "
            f"Gold taken: {self.gold:,}. Set aside for evaluation: {self.evaluation:,}."
        )


def options_for(scheme: Scheme, options: ReadOptions) -> ReadOptions:
    return replace(options, code_page=language(scheme.language).code_page)


def read(scheme: Scheme, paths: Sequence[Path], options: ReadOptions) -> tuple[list[Record], str]:
    """The files' records, and what to add to the outcome about the rows and spans that were left out."""
    skipped: list[str] = []
    remarks: list[str] = []
    records = read_records(paths, options_for(scheme, options), scheme, skipped=skipped, remarks=remarks)
    if len(remarks) > _REMARKS_SHOWN:
        remarks[_REMARKS_SHOWN:] = [f"And {len(remarks) - _REMARKS_SHOWN:,} more such remarks."]
    blank = f" Left out for having no text: {len(skipped):,}, first {skipped[0]}." if skipped else ""
    return records, "\n".join([blank, *remarks])


@transaction.atomic
def store(
    project: Project, records: Sequence[Record], file_names: Sequence[str], author: User | None = None
) -> Imported:
    project.lock()
    evaluation_before = project.reports.filter(split=TEST).count()
    ids = _match_known(project, records)
    known = [record for record in records if record.id in ids]
    new = [record for record in records if record.id not in ids]
    names = [name.encode(errors="replace").decode() for name in file_names]
    batch = project.batches.create(file_names=names, added=len(new), author=author)
    _join_evaluation([ids[record.id] for record in known if record.split == TEST])
    ids |= _add_reports(batch, new)
    taken = _add_gold(batch, {ids[record.id]: record for record in records if _has_gold(record)})
    evaluation_set.queue_unread(project)
    if not new and not taken:
        batch.delete()
    evaluation = project.reports.filter(split=TEST).count() - evaluation_before
    return Imported(len(new), len(known), taken, evaluation)


def _match_known(project: Project, records: Sequence[Record]) -> dict[str, int]:
    """The primary keys of the reports that are stored already. Their empty columns are filled in."""
    ids: dict[str, int] = {}
    for chunk in chunks(records):
        given = {record.id: record for record in chunk}
        stored = project.reports.filter(external_id__in=given).defer("meta")
        filled = [report for report in stored if _fill_in(report, given[report.external_id])]
        Report.objects.bulk_update(filled, _COLUMNS[1:], batch_size=200)
        word_search.index(filled)
        ids |= {report.external_id: report.pk for report in stored}
    return ids


def _fill_in(report: Report, record: Record) -> bool:
    filled = False
    for column in _COLUMNS:
        stored, given = getattr(report, column), getattr(record, column)
        if stored and given and stored != given:
            raise Refusal(
                f"The project has a report '{record.id}' with another {column}. "
                "Give this one an id of its own, or leave it out."
            )
        if given and not stored:
            setattr(report, column, given)
            filled = True
    return filled


def _join_evaluation(report_ids: list[int]) -> None:
    for chunk in chunks(report_ids):
        QueueItem.objects.filter(report__in=chunk, state=QueueItem.State.OPEN).update(blind=True)
        Report.objects.filter(pk__in=chunk).exclude(split=TEST).update(split=TEST, evaluation_chance=1)


def _add_reports(batch: Batch, records: Sequence[Record]) -> dict[str, int]:
    reports = [
        Report(
            project_id=batch.project_id,
            batch_id=batch.pk,
            external_id=record.id,
            text=record.text,
            text_hash=text_hash(record.text),
            site=record.site,
            patient=record.patient,
            date=record.date,
            meta=record.meta,
            split=record.split,
            evaluation_chance=float(record.split == TEST),
        )
        for record in records
    ]
    unread = [report for report, record in zip(reports, records, strict=True) if not _has_gold(record)]
    brought = sum(record.split == TEST for record in records)
    evaluation_set.draw(batch, unread, brought)
    for chunk in chunks(reports):
        word_search.index(Report.objects.bulk_create(chunk))
    return {report.external_id: report.pk for report in reports}


def _has_gold(record: Record) -> bool:
    return bool(record.labels) or record.spans is not None


def _add_gold(batch: Batch, stated: dict[int, Record]) -> int:
    version = batch.project.version
    taken = 0
    for chunk in chunks(stated):
        queue.withdraw(QueueItem.objects.filter(report__in=chunk), QueueItem.State.IMPORTED)
        # The same file again must not undo a reading made since.
        earlier = Verdict.objects.filter(report__in=chunk, source=Source.IMPORT).order_by("pk")
        rows = list(earlier.values_list("report", "labels", "spans"))
        last_labels = {pk: labels for pk, labels, _ in rows if labels}
        last_spans = {pk: spans for pk, _, spans in rows if spans is not None}
        verdicts = []
        for pk in chunk:
            labels, spans = stated[pk].labels or {}, spans_as_json(stated[pk].spans)
            if labels not in ({}, last_labels.get(pk)) or spans not in (None, last_spans.get(pk)):
                said = {"labels": labels, "spans": spans, "source": Source.IMPORT}
                verdicts.append(Verdict(report_id=pk, batch=batch, version=version, **said))
        Verdict.objects.bulk_create(verdicts)
        gold.refresh(batch.project, [verdict.report_id for verdict in verdicts])
        taken += len(verdicts)
    return taken
