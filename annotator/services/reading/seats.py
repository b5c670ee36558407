"""Hands reports to readers, so that no two take one seat and nobody takes two of one report."""

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from annotator.models import Membership, QueueItem, Seat, Skip
from annotator.selectors.reading.backlog import (
    available,
    check_role,
    has_role,
    is_free,
    is_skipped_by,
    states_for,
)

# The last few reports of a queue are not fetched ahead, since other readers may be about to need them.
SPARE = 5
_OPEN = QueueItem.State.OPEN


def take_next(member: Membership) -> Seat | None:
    for held in _held(member):
        if seat := take(held.item, member):
            return seat
    # What others have fetched ahead, or are changing, comes last.
    return _take_free(member, insists=False) or _take_free(member, insists=True)


def is_worth_fetching_ahead(waiting: int) -> bool:
    """`waiting` counts the report on screen too."""
    return waiting >= 2 + SPARE


def take_ahead(member: Membership, current: QueueItem) -> Seat | None:
    """Briefly hold what `take_next` will give once `current` is saved. Asking again renews the hold."""
    now = timezone.now()
    at_work = Q(held_until=None) | Q(held_until__gt=now)
    if not current.seats.filter(at_work, reader=member.user_id, done=False).exists():
        return None
    own = next((it for it in _held(member) if it.item_id != current.pk), None)
    needed = SPARE if own else SPARE + 1
    free = Seat.objects.filter(reader=None, done=False, item__project=member.project_id, item__state=_OPEN)
    if free[:needed].count() < needed:
        give_back(member)
        return None
    if own is None:
        return _take_free(member, insists=False, ahead_of=current)
    if own.item.state != _OPEN:
        return None
    is_fresh = own.held_until and own.held_until > now + settings.HOLD_AHEAD / 2
    return own if is_fresh else take(own.item, member, insists=False, ahead=True)


def give_back(member: Membership) -> None:
    """Free what the member has fetched ahead."""
    fetched = Seat.objects.filter(reader=member.user_id, done=False, ahead=True)
    for pk in fetched.filter(item__project=member.project_id).values_list("pk", flat=True):
        fetched.filter(pk=pk).update(reader=None, held_until=None, ahead=False)


def _held(member: Membership) -> list[Seat]:
    """A report that was on screen stays the reader's next until someone else takes it."""
    seats = Seat.objects.filter(
        Q(ahead=False, held_until__isnull=False) | Q(held_until__gt=timezone.now()),
        ~Exists(Skip.objects.filter(item=OuterRef("item"), reader=member.user_id)),
        reader=member.user_id,
        done=False,
        item__project=member.project_id,
    )
    # Here and not in SQL, where the planner might go through the whole queue by its state.
    in_order = seats.select_related("item__report").order_by("ahead", "item__priority", "item")
    return [it for it in in_order if it.item.state in states_for(member)]


def _take_free(member: Membership, *, insists: bool, ahead_of: QueueItem | None = None) -> Seat | None:
    offered = available(member, or_ahead=insists).filter(~is_skipped_by(member))
    offered = offered.select_related("report").order_by("priority", "pk")
    passed = [ahead_of.pk] if ahead_of else []
    # One query a state, so that each can stop at the first row of the index.
    for state in states_for(member):
        while item := offered.filter(state=state).exclude(pk__in=passed).first():
            # A dispute changes whenever one of its readers revises, so it is fetched when its turn comes.
            if ahead_of and state != _OPEN:
                return None
            # None means that another reader was quicker.
            if seat := take(item, member, insists=insists, ahead=bool(ahead_of)):
                return seat
            passed.append(item.pk)
    return None


@transaction.atomic
def take(item: QueueItem, member: Membership, *, insists: bool = True, ahead: bool = False) -> Seat | None:
    """The member's seat on this item, with its hold renewed; else a free one; else None.

    Only if it `insists` does it wait for the item's lock, or take a seat that another has fetched ahead.
    """
    if not item.try_lock(waits=insists):
        return None
    seats = item.seats.filter(Q(reader=member.user_id) | is_free(or_ahead=insists))
    own_or_free = list(seats.order_by("ahead", "held_until", "number"))
    seat = next((it for it in own_or_free if it.reader_id == member.user_id), None)
    if seat and seat.held_until is None:
        check_role(member, seat)
        return seat
    # It may be on screen in another tab.
    if seat and not seat.ahead:
        ahead = False
    if seat is None and own_or_free and item.state in states_for(member):
        seat = own_or_free[0]
    if seat:
        seat.reader_id, seat.ahead = member.user_id, ahead
        seat.held_until = timezone.now() + (settings.HOLD_AHEAD if ahead else settings.HOLD)
        seat.save(update_fields=["reader", "held_until", "ahead"])
    return seat


def retake(item: QueueItem, member: Membership) -> Seat | None:
    """Like `take`, but only for an item that the member has had before: nobody picks their own reports."""
    had = (
        item.seats.filter(reader=member.user_id).exists() or item.skips.filter(reader=member.user_id).exists()
    )
    return take(item, member) if had else None


def keep_holding(item: QueueItem, member: Membership) -> None:
    """Renew the hold of a reader who is still at work. Most calls find it fresh and write nothing."""
    until = timezone.now() + settings.HOLD
    ageing = item.seats.filter(reader=member.user_id, ahead=False, held_until__lt=until - settings.HOLD / 10)
    if ageing.exists():
        ageing.update(held_until=until)


@transaction.atomic
def skip(item: QueueItem, member: Membership) -> None:
    item.lock()
    seat = item.seats.filter(reader=member.user_id, done=False)
    if seat.exists():
        item.skips.get_or_create(reader_id=member.user_id)
        seat.filter(held_until__isnull=False).update(reader=None, held_until=None)


def restore_skipped(member: Membership) -> None:
    Skip.objects.filter(reader=member.user_id, item__project=member.project_id).delete()


def vacate(member: Membership) -> list[int]:
    """Free the seats that the member's roles no longer cover. Returns the ids of the items that had them."""
    seats = Seat.objects.filter(reader=member.user_id, done=False, item__project=member.project_id)
    lost = [seat for seat in seats.select_related("item").order_by("item") if not has_role(member, seat)]
    for seat in lost:
        seat.item.lock()
        seats.filter(pk=seat.pk).update(reader=None, held_until=None)
    return [seat.item_id for seat in lost]
