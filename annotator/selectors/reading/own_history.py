"""What one reader has read or skipped, latest first."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import QuerySet

from annotator.models import Membership, QueueItem, Reading, Skip
from annotator.selectors.reading import backlog

# When, and the queue item's id.
Step = tuple[datetime, int]


@dataclass(frozen=True)
class Entry:
    item: QueueItem
    at: datetime
    # None: skipped.
    reading: Reading | None
    can_be_opened: bool


def _readings(member: Membership) -> QuerySet[Reading]:
    return member.project.readings.current().filter(reader=member.user_id)


def steps(member: Membership) -> QuerySet[Any, Step]:
    read = _readings(member)
    skipped = Skip.objects.filter(reader=member.user_id, item__project=member.project_id).exclude(
        item__in=read.values("item")
    )
    columns = "created_at", "item"
    return read.values_list(*columns).union(skipped.values_list(*columns), all=True).order_by("-created_at")


def entries(member: Membership, some: Iterable[Step]) -> list[Entry]:
    times = {item_id: at for at, item_id in some}
    items = QueueItem.objects.select_related("report").in_bulk(times)
    read = {it.item_id: it for it in _readings(member).filter(item__in=times).select_related("item__report")}
    free = set(backlog.available(member).filter(pk__in=times).values_list("pk", flat=True))
    has_role = {
        Reading.Kind.READING.value: member.is_reader,
        Reading.Kind.ADJUDICATION.value: member.is_adjudicator,
    }
    revisable = {pk for pk, it in read.items() if has_role.get(it.kind, any(has_role.values()))}
    return [Entry(items[pk], at, read.get(pk), pk in revisable or pk in free) for pk, at in times.items()]
