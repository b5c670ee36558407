"""Stores records as reports, all of them or none and none twice, and takes an import back."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, Subquery
from pydantic_core import to_json

from annotator.models import (
    Batch,
    Gold,
    GoldSource,
    Job,
    LabellerAnswer,
    Project,
    QueueItem,
    Reading,
    Report,
    Verdict,
)
from annotator.models.reports import text_hash
from annotator.selectors import patient_keys
from annotator.selectors.reading import backlog
from annotator.services.archive import revisions, word_index
from annotator.services.archive.outcome import Imported
from annotator.services.learning import evaluation_set
from annotator.services.learning.evaluation_set import Arrival
from annotator.services.reading import gold, queue
from annotator.storage import bulk
from annotator.storage.bulk import chunks
from mlcore.annotation import Annotation, rationales_for
from mlcore.errors import Refusal
from mlcore.records import TEST, Record

_COLUMNS = (
    *("project_id", "batch_id", "external_id", "revision", "replaced", "edition", "text", "text_hash"),
    *("site", "patient", "date", "meta", "split", "evaluation_chance", "exclusion"),
)


@transaction.atomic
def store(
    project: Project,
    records: Iterable[Record],
    file_names: Sequence[str],
    author: User | None = None,
    *,
    corrections: bool = False,
) -> Imported:
    """`records` is gone through twice, since the evaluation set is drawn from all the new ones."""
    project.lock()
    evaluation = project.reports.current().filter(split=TEST)
    evaluation_before = evaluation.count()
    names = [name.encode(errors="replace").decode() for name in file_names]
    batch = project.batches.create(file_names=names, added=0, author=author)
    outcome, arrivals = Imported(), dict[str, Arrival]()
    reviser, is_first = revisions.Reviser(batch, corrections, outcome), not project.reports.exists()
    for given in chunks(records):
        chunk = patient_keys.without_withdrawn(project, given)
        outcome.withdrawn += len(given) - len(chunk)
        if left_out := {it.id for it in given} - {it.id for it in chunk}:
            still_stored = project.reports.included().filter(external_id__in=left_out)
            outcome.of_withdrawn += still_stored.values_list("external_id", flat=True)
        ids = {} if is_first else reviser.match(chunk)
        known = {pk: record for record in chunk if (pk := ids.get(record.id))}
        with_gold = _add_gold(batch, known)
        outcome.changed["with new gold"] += [known[pk].id for pk in with_gold]
        outcome.gold += len(with_gold)
        new = [record for record in chunk if record.id not in ids]
        outcome.cancelled += sum(record.is_cancelled for record in new)
        arrivals |= {it.id: Arrival(it.patient, it.split, _has_gold(it)) for it in new if not it.is_cancelled}
    evaluation_set.draw(batch, list(arrivals.values()))
    for chunk in chunks(record for record in (records if arrivals else ()) if record.id in arrivals):
        outcome.added += len(chunk)
        outcome.gold += len(_add_gold(batch, _add_reports(batch, chunk, arrivals)))
    batch.added = outcome.added + outcome.corrected
    bulk.update_statistics(batch.added + outcome.gold, Report, Verdict, Gold)
    evaluation_set.queue_unread(project)
    for report_ids in chunks(reviser.to_read):
        unread = Report.objects.filter(pk__in=report_ids, gold=None)
        queue.request(project, unread.values_list("pk", flat=True))
        # An evaluation report is queued when it is restored.
        queue.request_on_return(project, unread.excluded().exclude(split=TEST))
    if batch.added or any(outcome.changed.values()):
        batch.save(update_fields=["added"])
        outcome.batch = batch
    else:
        batch.delete()
    outcome.evaluation = evaluation.count() - evaluation_before
    return outcome


def _add_reports(batch: Batch, records: Sequence[Record], arrivals: dict[str, Arrival]) -> dict[int, Record]:
    project_id, batch_id = batch.project_id, batch.pk

    def row(it: Record) -> tuple[object, ...]:
        arrival, edition = arrivals[it.id], it.edition and json.dumps(it.edition)
        identity = project_id, batch_id, it.id, 1, False, edition, it.text, text_hash(it.text)
        day, meta = it.date and it.date.isoformat(), to_json(it.meta).decode()
        return (*identity, it.site, it.patient, day, meta, arrival.split, arrival.chance, "")

    ids = dict(bulk.insert(Report, _COLUMNS, map(row, records), returning=["external_id", "id"]))
    added = {ids[record.id]: record for record in records}
    word_index.index_new(added)
    return added


def _has_gold(record: Record) -> bool:
    return (annotation := record.annotation) is not None and not annotation.is_empty


def _add_gold(batch: Batch, records: dict[int, Record]) -> list[int]:
    """Returns the reports for which these records say something new."""
    stated = {pk: it for pk, record in records.items() if (it := record.annotation) and not it.is_empty}
    origin = {"batch_id": batch.pk, "version_id": batch.project.version.pk, "source": GoldSource.IMPORT}
    taken: list[int] = []
    for chunk in chunks(stated):
        # The same file again must not undo a reading made since.
        earlier = Verdict.objects.filter(report__in=chunk, source=GoldSource.IMPORT).order_by("pk")
        known: dict[int, Annotation] = {}
        for pk, annotation in earlier.values_list("report", "annotation"):
            known[pk] = _over(annotation, known[pk]) if pk in known else annotation
        verdicts = [
            Verdict(report_id=pk, annotation=stated[pk], **origin)
            for pk in chunk
            if pk not in known or _is_news(stated[pk], known[pk])
        ]
        answered = [verdict.report_id for verdict in verdicts]
        queue.set_aside(QueueItem.objects.filter(report__in=answered), answered_by=batch)
        Verdict.objects.bulk_create(verdicts)
        gold.refresh(batch.project, answered)
        taken += answered
    return taken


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


def check_take_back(batch: Batch, user_id: int | None) -> None:
    """Refuse unless this user can take the import back without losing anyone's work."""
    if batch.project.jobs.filter(kind=Job.Kind.ROUND, state__in=Job.ACTIVE).exists():
        raise Refusal("A round is under way. Wait for it to end, or cancel it, then take the import back.")
    if batch.project.jobs.filter(kind=Job.Kind.LANGUAGE_MODEL, state__in=Job.ACTIVE).exists():
        raise Refusal("The language model is being asked. Wait for that to end, then take the import back.")
    if Reading.objects.filter(project=batch.project_id, item__report__batch=batch).exists():
        raise Refusal("Some reports of this import have been read, so it stays. Exclude its reports instead.")
    if batch.reports.filter(replaced=True).exists():
        raise Refusal("A later import corrected some of these reports. Take that import back first.")
    amended = batch.amendments.values("report__external_id")
    corrected = batch.reports.filter(revision__gt=1).values("external_id")
    touched = batch.project.reports.filter(Q(external_id__in=amended) | Q(external_id__in=corrected))
    if touched.filter(Q(batch__gt=batch) | Q(amendments__batch__gt=batch)).exists():
        raise Refusal("A later import changed some of the same reports. Take that import back first.")
    if Verdict.objects.filter(report__batch=batch).exclude(batch=batch).exists():
        raise Refusal("A later import brought gold for these reports. Take that import back first.")
    if LabellerAnswer.objects.filter(report__batch=batch, answer_set__batch__gt=batch).exists():
        raise Refusal("A later import brought suggestions for these reports. Take that import back first.")
    if reader := backlog.someone_reading(QueueItem.objects.filter(report__batch=batch), but=user_id):
        raise Refusal(f"{reader} is reading a report of this import now. Exclude its reports first.")


@transaction.atomic
def take_back(batch: Batch, user_id: int | None = None) -> None:
    project = batch.project
    project.lock()
    # Wait for any reading that is being saved, so that the check sees it.
    list(QueueItem.objects.filter(report__batch=batch).select_for_update(of=["self"]).values_list("pk"))
    check_take_back(batch, user_id)
    older = {*batch.verdicts.exclude(report__batch=batch).values_list("report", flat=True)}
    _release_items(batch)
    older.update(revisions.reinstate(batch), revisions.undo_amendments(batch))
    for chunk in chunks(list(batch.reports.values_list("pk", flat=True))):
        Report.objects.filter(pk__in=chunk).only("pk").delete()
    batch.delete()
    project.answer_sets.filter(answers=None).delete()
    gold.refresh(project, older)
    for chunk in chunks(older):
        queue.resume(project, QueueItem.objects.filter(report__in=chunk))
    evaluation_set.queue_unread(project)


def _release_items(batch: Batch) -> None:
    """The items that it answered wait again, unless a later import answers them too."""
    later = Verdict.objects.filter(report=OuterRef("report"), batch__gt=batch).order_by("batch")
    batch.answered_items.filter(Exists(later)).update(answered_by=Subquery(later.values("batch")[:1]))
    batch.answered_items.update(state=QueueItem.State.SUSPENDED, answered_by=None)
