"""Hands reports to readers, so that no two take one seat and nobody takes two of one report."""

from dataclasses import dataclass
from datetime import datetime

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from annotator.models import Membership, QueueItem, Reading, Seat, Skip
from mlcore.errors import Refusal

MOST_COUNTED = 1000


@dataclass(frozen=True)
class Outlook:
    """Why nothing could be handed to a reader."""

    held_by_others: int
    free_at: datetime | None
    skipped: int


def _free() -> Q:
    return Q(done=False) & (Q(reader=None) | Q(held_until__lt=timezone.now()) | Q(reader__is_active=False))


def _states(member: Membership) -> list[str]:
    """The states of the items that this member works on, in the order that they are handed out."""
    allowed = {QueueItem.State.DISPUTED: member.is_adjudicator, QueueItem.State.OPEN: member.is_reader}
    return [state for state, may in allowed.items() if may]


def _has_role(member: Membership, seat: Seat) -> bool:
    return member.is_adjudicator if seat.adjudicates else member.is_reader


def check_role(member: Membership, seat: Seat) -> None:
    """A seat that has been used stays its reader's, even when their role goes."""
    if not _has_role(member, seat):
        role = "an adjudicator" if seat.adjudicates else "a reader"
        raise Refusal(
            f"You answered this report as {role}, and no longer have that role. Ask an admin for it."
        )


def unread(member: Membership) -> QuerySet[QueueItem]:
    """The items that this member may yet be asked to read or adjudicate."""
    read = Reading.objects.filter(item=OuterRef("pk"), reader=member.user_id)
    # The author of a late reading may confirm it if a seat comes free, but must not adjudicate that report.
    only_late = Q(state=QueueItem.State.OPEN) & ~Exists(read.exclude(kind=Reading.Kind.LATE))
    items = QueueItem.objects.filter(project=member.project_id, state__in=_states(member))
    return items.filter(only_late | ~Exists(read))


def _skipped(member: Membership) -> Exists:
    return Exists(Skip.objects.filter(item=OuterRef("pk"), reader=member.user_id))


def available(member: Membership) -> QuerySet[QueueItem]:
    seat = Seat.objects.filter(_free() | Q(reader=member.user_id), item=OuterRef("pk"))
    return unread(member).filter(Exists(seat))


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
    offered = available(member).filter(~_skipped(member)).select_related("report").order_by("priority", "pk")
    # One query a state, so that each can stop at the first row of the index.
    held_items = list(held.values_list("item", flat=True))
    choices = [Q(state=state) for state in _states(member)]
    if held_items:
        choices.insert(0, Q(pk__in=held_items))
    return next((item for choice in choices if (item := offered.filter(choice).first())), None)


@transaction.atomic
def take(item: QueueItem, member: Membership) -> Seat | None:
    """The member's seat on this item, with its hold renewed; else a free one; else None."""
    item.lock()
    own_or_free = list(item.seats.filter(Q(reader=member.user_id) | _free()).order_by("held_until", "number"))
    seat = next((it for it in own_or_free if it.reader_id == member.user_id), None)
    if seat and seat.held_until is None:
        check_role(member, seat)
        return seat
    if seat is None and own_or_free and item.state in _states(member):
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


def outlook(member: Membership) -> Outlook:
    held = Seat.objects.filter(
        item__in=unread(member).filter(~_skipped(member)), held_until__gte=timezone.now()
    ).order_by("held_until")
    return Outlook(
        held_by_others=held.values("item").distinct().order_by().count(),
        free_at=held.values_list("held_until", flat=True).first(),
        skipped=available(member).filter(_skipped(member)).count(),
    )


def vacate(member: Membership) -> list[int]:
    """Free the seats that the member's roles no longer cover. Returns the ids of the items that had them."""
    seats = Seat.objects.filter(reader=member.user_id, done=False, item__project=member.project_id)
    lost = [seat for seat in seats.select_related("item").order_by("item") if not _has_role(member, seat)]
    for seat in lost:
        seat.item.lock()
        seats.filter(pk=seat.pk).update(reader=None, held_until=None)
    return [seat.item_id for seat in lost]


def count_waiting(member: Membership) -> int:
    """Counting stops at `MOST_COUNTED`, so that a huge queue does not slow each report."""
    return available(member)[:MOST_COUNTED].count()
