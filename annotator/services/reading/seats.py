"""Hands reports to readers, so that no two take one seat and nobody takes two of one report."""

from django.conf import settings
from django.db import transaction
from django.db.models import Q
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


def take_next(member: Membership) -> Seat | None:
    while item := _next_item(member):
        # None means that another reader was quicker.
        if seat := take(item, member):
            return seat
    return None


def _next_item(member: Membership) -> QueueItem | None:
    held = Seat.objects.filter(
        reader=member.user_id, done=False, held_until__isnull=False, item__project=member.project_id
    )
    offered = (
        available(member).filter(~is_skipped_by(member)).select_related("report").order_by("priority", "pk")
    )
    # One query a state, so that each can stop at the first row of the index.
    held_items = list(held.values_list("item", flat=True))
    choices = [Q(state=state) for state in states_for(member)]
    if held_items:
        choices.insert(0, Q(pk__in=held_items))
    return next((item for choice in choices if (item := offered.filter(choice).first())), None)


@transaction.atomic
def take(item: QueueItem, member: Membership) -> Seat | None:
    """The member's seat on this item, with its hold renewed; else a free one; else None."""
    item.lock()
    own_or_free = list(
        item.seats.filter(Q(reader=member.user_id) | is_free()).order_by("held_until", "number")
    )
    seat = next((it for it in own_or_free if it.reader_id == member.user_id), None)
    if seat and seat.held_until is None:
        check_role(member, seat)
        return seat
    if seat is None and own_or_free and item.state in states_for(member):
        seat = own_or_free[0]
    if seat:
        seat.reader_id = member.user_id
        seat.held_until = timezone.now() + settings.HOLD
        seat.save(update_fields=["reader", "held_until"])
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
    ageing = item.seats.filter(reader=member.user_id, held_until__lt=until - settings.HOLD / 10)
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
