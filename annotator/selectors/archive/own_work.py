"""Keeps an admin's pages from spoiling a reading that is still to come."""

from django.db.models import Q, QuerySet
from django.utils import timezone

from annotator.models import Membership, QueueItem, Seat
from annotator.selectors.reading import backlog
from mlcore.records import TEST


def veiled(member: Membership) -> Q:
    """The reports whose gold, answers and suggestions this admin must not see."""
    return Q(split=TEST) | Q(pk__in=backlog.unread(member).values("report"))


def blind(member: Membership) -> Q:
    """Those that are read without suggestions: even the count of a narrow search would give them away."""
    return Q(split=TEST) | Q(pk__in=backlog.unread(member).filter(blind=True).values("report"))


def someone_reading(items: QuerySet[QueueItem], but: int | None = None) -> str | None:
    """The name of a reader, other than the user `but`, who has one of these items open now."""
    held = Seat.objects.filter(item__in=items, done=False, held_until__gt=timezone.now())
    return held.exclude(reader=but).values_list("reader__username", flat=True).first()
