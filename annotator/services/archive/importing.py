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
from mlcore.records import TEST, Record
from mlcore.scheme import Scheme, propagate
from mlcore.text import language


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
    """The files' records, and a sentence to add to the outcome about the rows that had no text."""
    skipped: list[str] = []
    records = read_records(paths, options_for(scheme, options), scheme, skipped=skipped)
    return records, f" Left out for having no text: {len(skipped):,}, first {skipped[0]}." if skipped else ""


@transaction.atomic
def store(
    project: Project, records: Sequence[Record], file_names: Sequence[str], author: User | None = None
) -> Imported:
    project.lock()
    evaluation_before = project.reports.filter(split=TEST).count()
    ids = _known_ids(project, records)
    known = [record for record in records if record.id in ids]
    new = [record for record in records if record.id not in ids]
    batch = project.batches.create(file_names=list(file_names), added=len(new), author=author)
    _join_evaluation([ids[record.id] for record in known if record.split == TEST])
    ids |= _add_reports(batch, new)
    taken = _add_gold(batch, {ids[record.id]: record.labels for record in records if record.labels})
    evaluation_set.queue_unread(project)
    if not new and not taken:
        batch.delete()
    evaluation = project.reports.filter(split=TEST).count() - evaluation_before
    return Imported(len(new), len(known), taken, evaluation)


def _known_ids(project: Project, records: Sequence[Record]) -> dict[str, int]:
    ids = {}
    for chunk in chunks(records):
        texts = {record.id: record.text for record in chunk}
        stored = project.reports.filter(external_id__in=texts).values_list("external_id", "text_hash", "pk")
        for external_id, stored_hash, pk in stored:
            if stored_hash != text_hash(texts[external_id]):
                raise Refusal(
                    f"The project has a report '{external_id}' with another text. "
                    "Give this one an id of its own, or leave it out."
                )
            ids[external_id] = pk
    return ids


def _join_evaluation(report_ids: list[int]) -> None:
    for chunk in chunks(report_ids):
        Report.objects.filter(pk__in=chunk).exclude(split=TEST).update(split=TEST, evaluation_chance=1)
        QueueItem.objects.filter(report__in=chunk, state=QueueItem.State.OPEN).update(blind=True)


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
    unread = [report for report, record in zip(reports, records, strict=True) if not record.labels]
    brought = sum(record.split == TEST for record in records)
    evaluation_set.draw(batch, unread, brought)
    for chunk in chunks(reports):
        word_search.index(Report.objects.bulk_create(chunk))
    return {report.external_id: report.pk for report in reports}


def _add_gold(batch: Batch, stated: dict[int, dict[str, str]]) -> int:
    version = batch.project.version
    taken = 0
    for chunk in chunks(stated):
        queue.withdraw(QueueItem.objects.filter(report__in=chunk), QueueItem.State.IMPORTED)
        # The same file again must not undo a reading made since.
        earlier = Verdict.objects.filter(report__in=chunk, source=Source.IMPORT).order_by("pk")
        last_imported = dict(earlier.values_list("report", "labels"))
        verdicts = Verdict.objects.bulk_create(
            Verdict(report_id=pk, batch=batch, labels=labels, source=Source.IMPORT, version=version)
            for pk in chunk
            if (labels := propagate(version.scheme, stated[pk])) != last_imported.get(pk)
        )
        gold.refresh(batch.project, [verdict.report_id for verdict in verdicts])
        taken += len(verdicts)
    return taken
