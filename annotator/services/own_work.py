"""Keeps an admin's pages from spoiling a reading that is still to come."""

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from annotator.models import Membership, QueueItem, Seat
from mlcore.records import TEST


def awaiting(member: Membership) -> QuerySet[QueueItem]:
    """The items that this member may yet be asked to read or adjudicate."""
    roles = {QueueItem.State.OPEN: member.is_reader, QueueItem.State.DISPUTED: member.is_adjudicator}
    read = Seat.objects.filter(item=OuterRef("pk"), reader=member.user_id, done=True)
    states = [state for state, has_role in roles.items() if has_role]
    return QueueItem.objects.filter(~Exists(read), project=member.project_id, state__in=states)


def veiled(member: Membership) -> Q:
    """The reports whose gold, answers and suggestions this admin must not see."""
    return Q(split=TEST) | Q(pk__in=awaiting(member).values("report"))


def someone_reading(items: QuerySet[QueueItem], but: int | None = None) -> str | None:
    """The name of a reader, other than the user `but`, who has one of these items open now."""
    held = Seat.objects.filter(item__in=items, done=False, held_until__gt=timezone.now())
    return held.exclude(reader=but).values_list("reader__username", flat=True).first()
