"""A reader's own answers: the stored ones, and what new ones imply."""

from collections.abc import Mapping

from annotator.models import Gold, Membership, QueueItem, Reading, Skip
from annotator.selectors.reading import backlog
from mlcore.scheme import Label, Scheme, contradictions, propagate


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


def previous_item(member: Membership, current: QueueItem | None) -> QueueItem | None:
    """The item that the member read or skipped just before `current`, or last of all."""
    read = Reading.objects.filter(project=member.project_id, reader=member.user_id, revision=1)
    roles = {Reading.Kind.READING: member.is_reader, Reading.Kind.ADJUDICATION: member.is_adjudicator}
    read = read.exclude(kind__in=[kind for kind, has_role in roles.items() if not has_role])
    skipped = Skip.objects.filter(reader=member.user_id, item__in=backlog.available(member))
    steps = [rows.order_by("-created_at").values_list("created_at", "item") for rows in (read, skipped)]
    if here := next((step for rows in steps if (step := rows.filter(item=current).first())), None):
        steps = [rows.filter(created_at__lt=here[0]) for rows in steps]
    earlier = [step for rows in steps if (step := rows.first())]
    return QueueItem.objects.get(pk=max(earlier)[1]) if earlier else None
