"""Takes an import back."""

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, Subquery

from annotator.models import Batch, Job, QueueItem, Reading, Report, Verdict
from annotator.selectors.archive import own_work
from annotator.services.archive import amendments, revisions
from annotator.services.evaluation import evaluation_set
from annotator.services.reading import gold, queue
from annotator.storage.chunks import chunks
from mlcore.errors import Refusal


def check_free(batch: Batch, user_id: int | None) -> None:
    """Refuse unless this user can take the import back without losing anyone's work."""
    if batch.project.jobs.filter(kind=Job.Kind.ROUND, state__in=Job.ACTIVE).exists():
        raise Refusal("A round is under way. Wait for it to end, or cancel it, then take the import back.")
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
    if reader := own_work.someone_reading(QueueItem.objects.filter(report__batch=batch), but=user_id):
        raise Refusal(f"{reader} is reading a report of this import now. Exclude its reports first.")


@transaction.atomic
def take_back(batch: Batch, user_id: int | None = None) -> None:
    project = batch.project
    project.lock()
    # Wait for any reading that is being saved, so that the check sees it.
    list(QueueItem.objects.filter(report__batch=batch).select_for_update(of=["self"]).values_list("pk"))
    check_free(batch, user_id)
    older = {*batch.verdicts.exclude(report__batch=batch).values_list("report", flat=True)}
    _release_items(batch)
    older.update(revisions.reinstate(batch), amendments.undo(batch))
    for chunk in chunks(list(batch.reports.values_list("pk", flat=True))):
        Report.objects.filter(pk__in=chunk).only("pk").delete()
    batch.delete()
    gold.refresh(project, older)
    for chunk in chunks(older):
        queue.resume(project, QueueItem.objects.filter(report__in=chunk))
    evaluation_set.queue_unread(project)


def _release_items(batch: Batch) -> None:
    """The items that it answered wait again, unless a later import answers them too."""
    later = Verdict.objects.filter(report=OuterRef("report"), batch__gt=batch).order_by("batch")
    batch.answered_items.filter(Exists(later)).update(answered_by=Subquery(later.values("batch")[:1]))
    batch.answered_items.update(state=QueueItem.State.SUSPENDED, answered_by=None)
