"""Takes an import back, all of it or none."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, Subquery

from annotator.models import Batch, Job, LabellerAnswer, QueueItem, Reading, Verdict
from annotator.selectors.reading import backlog
from annotator.services.archive import revisions, staging
from annotator.services.learning import evaluation_set
from annotator.services.reading import gold, queue
from annotator.storage.bulk import chunks
from mlcore.errors import Refusal

ALREADY = "That import has been taken back already."


def check(batch: Batch, user_id: int | None) -> None:
    """Refuse unless this user can take the import back without losing anyone's work."""
    _check_work(batch)
    _check_later_imports(batch)
    _check_readers(batch, user_id)


def _check_work(batch: Batch) -> None:
    if batch.project.jobs.filter(kind=Job.Kind.ROUND, state__in=Job.ACTIVE).exists():
        raise Refusal("A round is under way. Wait for it to end, or cancel it, then take the import back.")
    if batch.project.jobs.filter(kind=Job.Kind.LANGUAGE_MODEL, state__in=Job.ACTIVE).exists():
        raise Refusal("The language model is being asked. Wait for that to end, then take the import back.")
    if Reading.objects.filter(project=batch.project_id, item__report__batch=batch).exists():
        raise Refusal("Some reports of this import have been read, so it stays. Exclude its reports instead.")


def _check_later_imports(batch: Batch) -> None:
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


def _check_readers(batch: Batch, user_id: int | None) -> None:
    if reader := backlog.someone_reading(batch.project.items.filter(report__batch=batch), but=user_id):
        raise Refusal(f"{reader} is reading a report of this import now. Exclude its reports first.")


@contextmanager
def undoing(batch: Batch, user_id: int | None) -> Iterator[int]:
    """The block runs in the transaction that takes it back, and gets the number of corrections undone."""
    project = batch.project
    with staging.alone(project):
        # What takes long to find is found before the lock. No other import can change it meanwhile.
        if not project.batches.filter(pk=batch.pk).exists():
            raise Refusal(ALREADY)
        check(batch, user_id)
        answered = list(batch.verdicts.exclude(report__batch=batch).values_list("report", flat=True))
        corrections, span = revisions.corrections_of(batch), staging.span_of(batch)
        with transaction.atomic():
            project.lock()
            # Wait for any reading that is being saved, so that the check sees it.
            list(project.items.filter(report__batch=batch).select_for_update(of=["self"]).values_list("pk"))
            _check_work(batch)
            _check_readers(batch, user_id)
            _release_items(batch)
            older = {*answered, *revisions.reinstate(batch, corrections), *revisions.undo_amendments(batch)}
            for chunk in chunks(answered):
                batch.verdicts.filter(report__in=chunk).delete()
            staging.remove(batch, span)
            gold.refresh(project, older)
            for chunk in chunks(older):
                queue.resume(project, QueueItem.objects.filter(report__in=chunk))
            evaluation_set.queue_unread(project)
            yield len(corrections)


def _release_items(batch: Batch) -> None:
    """The items that it answered wait again, unless a later import answers them too."""
    later = Verdict.objects.filter(report=OuterRef("report"), batch__gt=batch).order_by("batch")
    batch.answered_items.filter(Exists(later)).update(answered_by=Subquery(later.values("batch")[:1]))
    batch.answered_items.update(state=QueueItem.State.SUSPENDED, answered_by=None)
