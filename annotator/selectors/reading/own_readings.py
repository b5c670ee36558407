"""What one reader has read or skipped, and what their new answers imply."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import QuerySet

from annotator.models import Gold, Membership, QueueItem, Reading, Skip
from annotator.selectors.reading import backlog
from mlcore.scheme import Label, Scheme, contradictions, propagate

# When, and the queue item's id.
Step = tuple[datetime, int]


def latest(item: QueueItem, member: Membership) -> Reading | None:
    return item.readings.filter(reader=member.user_id).order_by("-revision").first()


def implied(scheme: Scheme, item: QueueItem, stated: Mapping[str, str]) -> dict[str, str]:
    labels = propagate(scheme, stated)
    return {key: state for key, state in labels.items() if key in (item.only_labels or labels)}


def clashes(scheme: Scheme, item: QueueItem, stated: Mapping[str, str]) -> list[tuple[Label, Label]]:
    """Contradictions among the answers or, where only new labels are asked, with the report's gold."""
    known = Gold.objects.filter(report=item.report_id).first() if item.only_labels else None
    found = contradictions(scheme, {**(known.annotation.labels if known else {}), **stated})
    # An earlier answer was given under another scheme, and overrules nothing that is stated now.
    return [(denied, label) for denied, label in found if label.key in stated]


def _roles(member: Membership) -> dict[str, bool]:
    """For each kind of reading that needs a role, whether the member still has it."""
    return {Reading.Kind.READING: member.is_reader, Reading.Kind.ADJUDICATION: member.is_adjudicator}


def previous_item(member: Membership, current: QueueItem | None) -> QueueItem | None:
    """The item that the member read or skipped just before `current`, or last of all."""
    read = Reading.objects.filter(project=member.project_id, reader=member.user_id, revision=1)
    read = read.exclude(kind__in=[kind for kind, has_role in _roles(member).items() if not has_role])
    skipped = Skip.objects.filter(reader=member.user_id, item__in=backlog.available(member))
    steps = [rows.order_by("-created_at").values_list("created_at", "item") for rows in (read, skipped)]
    if here := next((step for rows in steps if (step := rows.filter(item=current).first())), None):
        steps = [rows.filter(created_at__lt=here[0]) for rows in steps]
    earlier = [step for rows in steps if (step := rows.first())]
    return QueueItem.objects.get(pk=max(earlier)[1]) if earlier else None


@dataclass(frozen=True)
class Entry:
    item: QueueItem
    at: datetime
    # None: skipped.
    reading: Reading | None
    can_be_opened: bool


def _readings(member: Membership) -> QuerySet[Reading]:
    return member.project.readings.current().filter(reader=member.user_id)


def history(member: Membership) -> QuerySet[Any, Step]:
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
    has_role = _roles(member)
    revisable = {pk for pk, it in read.items() if has_role.get(it.kind, any(has_role.values()))}
    return [Entry(items[pk], at, read.get(pk), pk in revisable or pk in free) for pk, at in times.items()]
