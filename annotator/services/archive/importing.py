"""Stores records as reports, all of them or none and none twice."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from tempfile import TemporaryFile
from typing import IO

from django.contrib.auth.models import User
from django.db import transaction
from pydantic_core import to_json

from annotator.models import Batch, Gold, GoldSource, Project, QueueItem, Report, Verdict
from annotator.models.reports import text_hash
from annotator.selectors import patient_keys
from annotator.services.archive import revisions, search_texts, staging, taking_back
from annotator.services.archive.later_gold import LaterGold, as_verdicts
from annotator.services.archive.outcome import Imported
from annotator.services.learning import evaluation_set
from annotator.services.learning.evaluation_set import Arrival, Pool
from annotator.services.reading import gold, queue
from annotator.storage import bulk, disk, write_lock
from annotator.storage.bulk import chunks
from mlcore.annotation import Annotation, rationales_for
from mlcore.errors import Refusal
from mlcore.formats import Spool
from mlcore.records import TEST, TRAIN, Record

_COLUMNS = (
    *("project_id", "batch_id", "external_id", "revision", "replaced", "edition", "text", "text_hash"),
    *("site", "patient", "date", "meta", "split", "evaluation_chance", "exclusion"),
)


def store(
    project: Project,
    records: Iterable[Record],
    file_names: Sequence[str],
    author: User | None = None,
    *,
    corrections: bool = False,
) -> Imported:
    with staged(project, records, file_names, author, corrections=corrections) as it, it.publishing():
        return it.outcome


@contextmanager
def staged(
    project: Project,
    records: Iterable[Record],
    file_names: Sequence[str],
    author: User | None,
    *,
    corrections: bool,
) -> Iterator["Import"]:
    """Stores the new reports unseen. They go again unless the block publishes them.

    `records` is gone through twice, since the evaluation set is drawn from all the new ones.
    """
    with (
        staging.hidden_batch(project, file_names, author) as batch,
        TemporaryFile(dir=disk.scratch()) as for_changes,
        TemporaryFile(dir=disk.scratch()) as for_gold,
    ):
        project.refresh_from_db()
        begun = Import(batch, corrections, Spool(for_changes), for_gold)
        begun.stage(records)
        yield begun


class Import:
    def __init__(self, batch: Batch, corrections: bool, changing: Spool, for_gold: IO[bytes]) -> None:
        self.batch, self.outcome, self._corrections = batch, Imported(), corrections
        self._project, self._version = batch.project, batch.project.version
        # The records that change stored reports. That cannot be hidden, so it is done on publishing.
        self.changing = changing
        # Of the records that bring nothing but gold.
        self._later_gold = LaterGold(batch, self._version, for_gold)

    def stage(self, records: Iterable[Record]) -> None:
        arrivals, outcome = self._survey(records), self.outcome
        if not arrivals:
            return
        evaluation_set.draw(self.batch, self._pool(), list(arrivals.values()))
        for piece in write_lock.pieces(record for record in records if record.id in arrivals):
            with transaction.atomic():
                added = _add_reports(self.batch, piece, arrivals)
                outcome.gold += len(self._add_gold(_stated(added)))
            outcome.added += len(piece)
        outcome.evaluation = sum(it.split == TEST for it in arrivals.values())
        bulk.update_statistics(outcome.added, Report, Verdict, Gold)

    def _survey(self, records: Iterable[Record]) -> dict[str, Arrival]:
        """Without writing: counts the records that change nothing, and returns the new ones."""
        project, outcome, arrivals = self._project, self.outcome, dict[str, Arrival]()
        is_first = not project.reports.exists()
        for given in chunks(records):
            chunk = patient_keys.without_withdrawn(project, given)
            outcome.withdrawn += len(given) - len(chunk)
            if left_out := {it.id for it in given} - {it.id for it in chunk}:
                # With `included()`, SQLite would go through the archive by that index.
                stored = project.reports.filter(external_id__in=left_out).order_by("external_id")
                outcome.of_withdrawn += [
                    it for it, out in stored.values_list("external_id", "exclusion") if not out
                ]
            known = set() if is_first else self._survey_known(chunk)
            new = [record for record in chunk if record.id not in known]
            outcome.cancelled += sum(record.is_cancelled for record in new)
            arrivals |= {
                it.id: Arrival(it.patient, it.split, _has_gold(it)) for it in new if not it.is_cancelled
            }
        return arrivals

    def _survey_known(self, records: list[Record]) -> set[str]:
        trial = Imported()
        ids, changing = revisions.Reviser(self.batch, self._corrections, trial).survey(records)
        known = {pk: record for record in records if (pk := ids.get(record.id))}
        news = _news(_stated({pk: it for pk, it in known.items() if it.id not in changing}))
        self._later_gold.prepare(news)
        _note_gold([known[pk].id for pk in news], self.outcome)
        for record in (it for it in records if it.id in changing):
            self.changing[record.id] = "", record
        self.outcome.known += len(ids) - len(changing)
        self.outcome.outdated += [it for it in trial.outdated if it not in changing]
        self.outcome.differing += [it for it in trial.differing if it not in changing]
        return set(ids)

    def _pool(self) -> Pool:
        pool = self._pool_after_changes() if self.changing else Pool.of(self._project)
        for chunk in chunks(self._later_gold.report_ids):
            answered = Report.objects.filter(pk__in=chunk, split=TRAIN).exclude(patient="")
            pool.trained.update(answered.values_list("patient", flat=True))
        return pool

    def _pool_after_changes(self) -> Pool:
        # The draw must allow for the changes, so they are made and rolled back.
        with transaction.atomic():
            self._project.lock()
            self._change(Imported())
            pool = Pool.of(self._project)
            transaction.set_rollback(True)
        return pool

    def _change(self, outcome: Imported) -> list[int]:
        """Returns the new revisions of reports that had gold or were in the queue."""
        reviser = revisions.Reviser(self.batch, self._corrections, outcome)
        for chunk in chunks(self.changing):
            ids = reviser.match(chunk)
            known = {pk: record for record in chunk if (pk := ids.get(record.id))}
            news = _news(_stated(known))
            queue.set_aside(QueueItem.objects.filter(report__in=news), answered_by=self.batch)
            _note_gold([known[pk].id for pk in self._add_gold(news)], outcome)
        return reviser.to_read

    def _add_gold(self, stated: dict[int, Annotation]) -> list[int]:
        Verdict.objects.bulk_create(as_verdicts(self.batch, self._version, stated))
        gold.refresh(self._project, stated)
        return list(stated)

    @contextmanager
    def publishing(self) -> Iterator[None]:
        """The block runs in the transaction that shows the import."""
        project, batch, outcome = self._project, self.batch, self.outcome
        with transaction.atomic():
            project.lock()
            staging.show(batch)
            to_read = self._change_for_good() if self.changing else []
            # Whoever changed it could not see these answers, to check that they still fit.
            if project.version != self._version and (outcome.gold or batch.answer_sets.exists()):
                raise Refusal(
                    "The scheme was changed during the import, so nothing was stored. Import again."
                )
            self._later_gold.store()
            evaluation_set.queue_unread(project)
            for report_ids in chunks(to_read):
                unread = Report.objects.filter(pk__in=report_ids, gold=None)
                queue.request(project, unread.values_list("pk", flat=True))
                # An evaluation report is queued when it is restored.
                queue.request_on_return(project, unread.excluded().exclude(split=TEST))
            batch.added = outcome.added + outcome.corrected
            if batch.added or any(outcome.changed.values()):
                batch.save(update_fields=["added"])
                outcome.batch = batch
            elif not batch.answer_sets.exists():
                batch.delete()
            yield

    def _change_for_good(self) -> list[int]:
        evaluation = self._project.reports.current().filter(split=TEST)
        before = evaluation.count()
        to_read = self._change(self.outcome)
        self.outcome.evaluation += evaluation.count() - before
        bulk.update_statistics(len(self.changing), Report, Verdict, Gold)
        return to_read


def _add_reports(batch: Batch, records: Sequence[Record], arrivals: dict[str, Arrival]) -> dict[int, Record]:
    project_id, batch_id = batch.project_id, batch.pk

    def row(it: Record) -> tuple[object, ...]:
        arrival, edition = arrivals[it.id], it.edition and json.dumps(it.edition)
        identity = project_id, batch_id, it.id, 1, False, edition, it.text, text_hash(it.text)
        day, meta = it.date and it.date.isoformat(), to_json(it.meta).decode()
        return (*identity, it.site, it.patient, day, meta, arrival.split, arrival.chance, "")

    ids = dict(bulk.insert(Report, _COLUMNS, map(row, records), returning=["external_id", "id"]))
    added = {ids[record.id]: record for record in records}
    search_texts.index_new(added)
    return added


def _note_gold(ids: list[str], outcome: Imported) -> None:
    """Of stored reports."""
    if ids:
        outcome.changed["with new gold"] += ids
        outcome.gold += len(ids)


def _has_gold(record: Record) -> bool:
    return (annotation := record.annotation) is not None and not annotation.is_empty


def _stated(records: dict[int, Record]) -> dict[int, Annotation]:
    return {pk: it for pk, record in records.items() if (it := record.annotation) and not it.is_empty}


def _news(stated: dict[int, Annotation]) -> dict[int, Annotation]:
    """Those that no import has said before: the same file again must not undo a reading made since."""
    earlier = Verdict.objects.filter(report__in=stated, source=GoldSource.IMPORT).order_by("pk")
    known: dict[int, Annotation] = {}
    for pk, annotation in earlier.values_list("report", "annotation"):
        known[pk] = _over(annotation, known[pk]) if pk in known else annotation
    return {pk: it for pk, it in stated.items() if pk not in known or _is_news(it, known[pk])}


def _is_news(stated: Annotation, known: Annotation) -> bool:
    return stated != known and _over(stated.normalised(), known) != known


def _over(later: Annotation, earlier: Annotation) -> Annotation:
    """Each part as the last file that had it gave it."""
    findings = earlier.findings if later.findings is None else later.findings
    labelled = later if later.labels or later.left_empty else earlier
    rationales = {**rationales_for(labelled.labels, [earlier]), **later.rationales}
    marks = later.completed_by(earlier)
    return replace(
        labelled, spans=marks.spans, relations=marks.relations, findings=findings, rationales=rationales
    )


def take_back(batch: Batch, user_id: int | None = None) -> None:
    with taking_back.undoing(batch, user_id):
        pass
