"""What waits in the queue, what of it a member may take, and what they must not see until they have."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from annotator.models import Job, Membership, Project, QueueItem, Reading, Seat, Skip
from annotator.selectors.reading import backlog
from mlcore.errors import Refusal
from mlcore.records import TEST

MOST_COUNTED = 1000


def waiting(project: Project) -> QuerySet[QueueItem]:
    return project.items.filter(state__in=QueueItem.WAITING)


def unclaimed(items: QuerySet[QueueItem]) -> QuerySet[QueueItem]:
    taken = Seat.objects.filter(item=OuterRef("pk"), reader__isnull=False, ahead=False)
    return items.filter(~Exists(taken))


@dataclass(frozen=True)
class Outlook:
    """Why nothing could be handed to a reader."""

    held_by_others: int
    free_at: datetime | None
    skipped: int
    awaits_round: bool


def is_free(*, or_ahead: bool = True) -> Q:
    """With `or_ahead`, so is a seat whose reader has only fetched the report ahead."""
    free = Q(reader=None) | Q(held_until__lt=timezone.now()) | Q(reader__is_active=False)
    return Q(done=False) & (free | Q(ahead=True) if or_ahead else free)


def states_for(member: Membership) -> list[str]:
    """The states of the items that this member works on, in the order that they are handed out."""
    allowed = {QueueItem.State.DISPUTED: member.is_adjudicator, QueueItem.State.OPEN: member.is_reader}
    return [state for state, may in allowed.items() if may]


def has_role(member: Membership, seat: Seat) -> bool:
    return member.is_adjudicator if seat.adjudicates else member.is_reader


def check_role(member: Membership, seat: Seat) -> None:
    """A seat that has been used stays its reader's, even when their role goes."""
    if not has_role(member, seat):
        role = "an adjudicator" if seat.adjudicates else "a reader"
        raise Refusal(
            f"You answered this report as {role}, and no longer have that role. Ask an admin for it."
        )


def unread(member: Membership) -> QuerySet[QueueItem]:
    """The items that this member may yet be asked to read or adjudicate."""
    read = Reading.objects.filter(item=OuterRef("pk"), reader=member.user_id)
    # The author of a late reading may confirm it if a seat comes free, but must not adjudicate that report.
    only_late = Q(state=QueueItem.State.OPEN) & ~Exists(read.exclude(kind=Reading.Kind.LATE))
    items = QueueItem.objects.filter(project=member.project_id, state__in=states_for(member))
    return items.filter(only_late | ~Exists(read))


def is_skipped_by(member: Membership) -> Exists:
    return Exists(Skip.objects.filter(item=OuterRef("pk"), reader=member.user_id))


def available(member: Membership, *, or_ahead: bool = True) -> QuerySet[QueueItem]:
    seat = Seat.objects.filter(is_free(or_ahead=or_ahead) | Q(reader=member.user_id), item=OuterRef("pk"))
    return unread(member).filter(Exists(seat))


def outlook(member: Membership) -> Outlook:
    held = Seat.objects.filter(
        item__in=unread(member).filter(~is_skipped_by(member)), held_until__gte=timezone.now()
    ).order_by("held_until")
    return Outlook(
        held_by_others=held.values("item").distinct().order_by().count(),
        free_at=held.values_list("held_until", flat=True).first(),
        skipped=available(member).filter(is_skipped_by(member)).count(),
        awaits_round=member.project.jobs.filter(kind=Job.Kind.ROUND, state__in=Job.ACTIVE).exists(),
    )


def count_waiting(member: Membership) -> int:
    """Counting stops at `MOST_COUNTED`, so that a huge queue does not slow each report."""
    return available(member)[:MOST_COUNTED].count()


def veiled_reports(member: Membership) -> Q:
    """The reports whose gold, answers and suggestions this admin must not see."""
    return Q(split=TEST) | Q(pk__in=backlog.unread(member).values("report"))


def blind_reports(member: Membership) -> Q:
    """Those that are read without suggestions: even the count of a narrow search would give them away."""
    return Q(split=TEST) | Q(pk__in=backlog.unread(member).filter(blind=True).values("report"))


def someone_reading(items: QuerySet[QueueItem], but: int | None = None) -> str | None:
    """The name of a reader, other than the user `but`, who has one of these items open now."""
    held = Seat.objects.filter(item__in=items, done=False, ahead=False, held_until__gt=timezone.now())
    return held.exclude(reader=but).values_list("reader__username", flat=True).first()
