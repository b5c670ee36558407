"""Puts reports in the queue and takes them out."""

import random
from collections.abc import Collection, Iterable, Sequence

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from annotator.models import Batch, Project, QueueItem, Reason, Report, Seat, Verdict
from annotator.selectors.reading.backlog import unclaimed, waiting
from annotator.selectors.scheme.scheme_use import is_missing, lacking_details, left_empty
from annotator.services.reading import gold, queue
from annotator.storage import bulk
from annotator.storage.bulk import chunks
from annotator.storage.write_lock import pieces
from mlcore.errors import Refusal
from mlcore.records import TEST
from mlcore.scheme import Label, Scheme

# A round's picks and the evaluation reports take the priorities from 0 up.
PILOT_PRIORITY = -2.0
REQUEST_PRIORITY = -1.0
REREAD_PRIORITY = 1e9


@transaction.atomic
def add(project: Project, items: Sequence[QueueItem], readers: Sequence[int] = ()) -> list[QueueItem]:
    """Store unsaved items with their seats, but for reports that are excluded or wait already.

    `readers` reserves a seat for each of these users, even beyond the project's usual number.
    """
    project.lock()
    added = []
    for chunk in chunks(items):
        in_queue = QueueItem.objects.filter(report=OuterRef("pk"), state__in=QueueItem.WAITING)
        reports = Report.objects.filter(~Exists(in_queue), pk__in=[item.report_id for item in chunk])
        splits = dict(reports.included().values_list("pk", "split"))
        fresh = [item for item in chunk if item.report_id in splits]
        for item in fresh:
            item.project = project
            item.blind |= splits[item.report_id] == TEST
        added += QueueItem.objects.bulk_create(fresh)
        _seat(project, fresh, readers)
    return added


def _readers_wanted(project: Project, item: QueueItem) -> int:
    shared = random.Random(item.pk).random() * 100 < project.overlap_percent
    return project.readers_per_report if shared else 1


def _seat(project: Project, items: Iterable[QueueItem], readers: Sequence[int] = ()) -> None:
    Seat.objects.bulk_create(
        Seat(item=item, number=number, reader_id=reader)
        for item in items
        for number, reader in enumerate(
            [*readers, *[None] * (_readers_wanted(project, item) - len(readers))], 1
        )
    )


def request(project: Project, report_ids: Iterable[int], only_labels: Sequence[str] = ()) -> int:
    """Queue reports that an admin chose. Those with gold are re-read, after everything else."""
    read = set(project.gold.values_list("pk", flat=True))
    items = [
        QueueItem(
            report_id=report_id,
            reason=Reason.NEW_LABEL if only_labels else Reason.REQUESTED,
            priority=REREAD_PRIORITY if report_id in read else REQUEST_PRIORITY,
            only_labels=list(only_labels),
        )
        for report_id in report_ids
    ]
    # Brief transactions, so that readers can save in between.
    return sum(len(add(project, piece)) for piece in pieces(items))


def request_on_return(project: Project, excluded: QuerySet[Report]) -> None:
    """With the project locked: have these reports wait as soon as they are restored."""
    fields = {"reason": Reason.REQUESTED, "priority": REQUEST_PRIORITY, "state": QueueItem.State.SUSPENDED}
    items = [
        QueueItem(project=project, report_id=pk, **fields) for pk in excluded.values_list("pk", flat=True)
    ]
    _seat(project, QueueItem.objects.bulk_create(items))


def add_pilot(project: Project, size: int) -> int:
    """Queue random reports that every reader reads first, blind, to settle the definitions."""
    readers = list(
        project.members.filter(is_reader=True, user__is_active=True).values_list("user", flat=True)
    )
    if len(readers) < 2:
        raise Refusal("A pilot compares readers, and this project has fewer than two. Add readers first.")
    pool = (
        project.reports_apart_from_evaluation()
        .filter(gold=None)
        .exclude(pk__in=waiting(project).values("report"))
    )
    distinct = list(dict(pool.values_list("text_hash", "pk")).values())
    if not distinct:
        raise Refusal("No unread report is free for a pilot. Import reports first.")
    items = [
        QueueItem(report_id=report_id, reason=Reason.PILOT, priority=PILOT_PRIORITY, blind=True)
        for report_id in random.sample(distinct, min(size, len(distinct)))
    ]
    return len(add(project, items, readers))


def _lock(items: QuerySet[QueueItem]) -> list[int]:
    """The ids of `items`, asked for again once no reader is in the middle of taking one."""
    list(items.select_for_update(no_key=True, of=["self"]).order_by("pk").values_list("pk"))
    return list(items.values_list("pk", flat=True))


@transaction.atomic
def withdraw(items: QuerySet[QueueItem]) -> None:
    """Close items for good. Their rows stay, so that a reading on its way is still kept."""
    for chunk in chunks(_lock(items.filter(state__in=QueueItem.UNANSWERED))):
        Seat.objects.filter(item__in=chunk, done=False).delete()
        QueueItem.objects.filter(pk__in=chunk).update(state=QueueItem.State.WITHDRAWN, cut_short=False)


def withdraw_empty_requests(items: QuerySet[QueueItem], scheme: Scheme) -> None:
    """Close the items that ask only for labels that are gone."""
    for keys in list(items.values_list("only_labels", flat=True).distinct()):
        if keys and scheme.by_key.keys().isdisjoint(keys):
            withdraw(items.filter(only_labels=keys))


@transaction.atomic
def set_aside(items: QuerySet[QueueItem], answered_by: Batch | None = None) -> None:
    """Close items while their reports are out or an import answers them. They keep their places and seats."""
    state = QueueItem.State.IMPORTED if answered_by else QueueItem.State.SUSPENDED
    for chunk in chunks(_lock(items.filter(state__in=QueueItem.UNANSWERED))):
        unread = Seat.objects.filter(item__in=chunk, done=False)
        unread.filter(number=Seat.ADJUDICATION).delete()
        unread.filter(held_until__isnull=False).update(reader=None, held_until=None)
        QueueItem.objects.filter(pk__in=chunk).update(state=state, answered_by=answered_by)


def resume(project: Project, items: QuerySet[QueueItem]) -> None:
    """With the project locked: put back the suspended items whose reports are in again."""
    back = _lock(items.filter(state=QueueItem.State.SUSPENDED, report__exclusion=""))
    found = QueueItem.objects.filter(pk__in=back)
    suspended = found.filter(state=QueueItem.State.SUSPENDED)
    withdraw_empty_requests(suspended, project.scheme)
    for item in suspended.exclude(seats__done=False):
        # Everybody has read it. A dispute may stand beside a newer request for the report.
        item.state = QueueItem.State.DISPUTED
        gold.settle(item)
    withdraw(suspended.filter(_asked_again()))
    suspended.update(state=QueueItem.State.OPEN)


@transaction.atomic
def reseat(project: Project) -> int:
    """Apply a changed number of readers. Returns how many half-read reports that made gold."""
    # An adjudicator who has it open has seen the answers, and must not become its next reader.
    ruled = Seat.objects.filter(item=OuterRef("pk"), number=Seat.ADJUDICATION, reader__isnull=False)
    ended_early = project.items.filter(~Exists(ruled), ~_asked_again(), cut_short=True)
    for item in QueueItem.objects.filter(pk__in=_lock(ended_early)):
        if item.seats.filter(done=True).count() < _readers_wanted(project, item):
            _open_again(item)
    return fit_seats(project, project.items.all())


def _asked_again() -> Exists:
    newer = QueueItem.objects.filter(report=OuterRef("report"), pk__gt=OuterRef("pk"))
    # An answer for new labels alone does not take an earlier item's place.
    in_its_place = Q(only_labels=[]) | Q(state__in=QueueItem.UNANSWERED)
    return Exists(newer.filter(in_its_place).exclude(state=QueueItem.State.WITHDRAWN))


def _open_again(item: QueueItem) -> None:
    if item.state in (QueueItem.State.SETTLED, QueueItem.State.DISPUTED):
        item.state = QueueItem.State.SUSPENDED if item.report.exclusion else QueueItem.State.OPEN
    item.cut_short = False
    item.save(update_fields=["state", "cut_short"])
    item.seats.filter(number=Seat.ADJUDICATION).delete()
    _add_seats(item, _readers_wanted(item.project, item) - item.seats.count())
    Verdict.objects.filter(item=item).delete()
    gold.refresh(item.project, [item.report_id])


def fit_seats(project: Project, items: QuerySet[QueueItem]) -> int:
    """Give unfinished items the project's number of seats, and keep those taken. Counts those now gold."""
    items = items.filter(
        Exists(Seat.objects.filter(item=OuterRef("pk"), done=False, number__gt=Seat.ADJUDICATION))
    )
    begun = _lock(items.exclude(pk__in=unclaimed(items)))
    for chunk in chunks(_lock(unclaimed(items))):
        Seat.objects.filter(item__in=chunk).delete()
        _seat(project, QueueItem.objects.filter(pk__in=chunk))
    settled = 0
    for item in QueueItem.objects.filter(pk__in=begun):
        item.seats.filter(Q(reader=None) | Q(ahead=True)).delete()
        _add_seats(item, _readers_wanted(project, item) - item.seats.count())
        if not item.seats.filter(done=False).exists():
            QueueItem.objects.filter(pk=item.pk).update(cut_short=True)
            gold.settle(item)
        settled += item.state == QueueItem.State.SETTLED
    return settled


def _add_seats(item: QueueItem, count: int) -> None:
    last = max(item.seats.values_list("number", flat=True), default=0)
    Seat.objects.bulk_create(Seat(item=item, number=last + 1 + extra) for extra in range(count))


def mix_in_evaluation(project: Project) -> None:
    """Alternate the unread evaluation reports with a round's picks, whose priorities are 0, 1, 2..."""
    items = list(waiting(project).filter(reason=Reason.EVALUATION).order_by("priority", "pk").only("project"))
    for rank, item in enumerate(items):
        item.priority = rank + 0.5
    if items:
        bulk.update(items, ["priority"])


def queue_missing(project: Project, keys: Collection[str]) -> tuple[int, int]:
    """Ask for these labels alone where gold lacks them or their details. Counts those queued, and found."""
    scheme = project.scheme
    wanted = [label for label in scheme.labels if label.key in keys]
    groups: dict[tuple[str, ...], list[int]] = {}
    lacking, empty = lacking_details(project, scheme), left_empty(project, scheme)
    read = project.gold.filter(report__exclusion="").order_by("pk")
    for report_id, labels in read.values_list("pk", "annotation__labels").iterator(chunk_size=2000):
        unanswered = [
            it
            for it in wanted
            if (is_missing(it, labels) and report_id not in empty.get(it.key, ()))
            or it.key in lacking.get(report_id, ())
        ]
        asked = {key for label in unanswered for key in _asked_with(scheme, label)}
        if asked:
            groups.setdefault(tuple(key for key in scheme.by_key if key in asked), []).append(report_id)
    queued = sum(queue.request(project, report_ids, asked) for asked, report_ids in groups.items())
    return queued, sum(map(len, groups.values()))


def _asked_with(scheme: Scheme, label: Label) -> list[str]:
    # A choice that does not make its parent present would be dropped unless the parent is stated too.
    if label.describes_parent and label.parent and "up" not in label.propagate:
        label = scheme.by_key[label.parent]
    # A new answer for a parent also answers its choices.
    return [label.key, *(value.key for value in scheme.values_of(label.key))]
