"""How a pilot batch stands, and where its readers differed."""

import uuid
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db.models import Count, Q, QuerySet

from annotator.models import Project, QueueItem, Reading, Reason, Seat
from annotator.models.schemes import scheme_of
from annotator.services.quality import independence
from mlcore.records import TRAIN
from mlcore.scheme import Label

MOST_REPORTS = 200
READ_BY_ALL = (QueueItem.State.DISPUTED, QueueItem.State.SETTLED)


@dataclass(frozen=True)
class Progress:
    name: str
    active: bool
    read: int
    total: int


@dataclass(frozen=True)
class Difference:
    label: Label
    # For each reader: the answer that they gave alone, and their answer now. Empty: none.
    answers: list[tuple[str, str]]
    # What the dispute was settled as.
    outcome: str


@dataclass(frozen=True)
class Case:
    item: QueueItem
    readers: list[str]
    differences: list[Difference]


def items(project: Project) -> QuerySet[QueueItem]:
    states = (QueueItem.State.OPEN, *READ_BY_ALL)
    # A later import may have moved a pilot's report into the evaluation set.
    return project.items.filter(
        reason=Reason.PILOT, state__in=states, report__exclusion="", report__split=TRAIN
    )


def finished(project: Project) -> QuerySet[QueueItem]:
    return items(project).filter(state__in=READ_BY_ALL)


def progress(project: Project) -> list[Progress]:
    seats = Seat.objects.filter(item__in=items(project), reader__isnull=False)
    rows = seats.exclude(number=Seat.ADJUDICATION).values_list("reader__username", "reader__is_active")
    counted = rows.annotate(read=Count("pk", filter=Q(done=True)), total=Count("pk"))
    return [Progress(*row) for row in counted.order_by("reader__username")]


def cases(project: Project) -> list[Case]:
    """The reports that everybody has read, and not alike. Those still in dispute come first."""
    by_id = {item.pk: item for item in finished(project).select_related("report", "verdict")}
    readings = Reading.objects.filter(item__in=list(by_id), kind=Reading.Kind.READING)
    alone = list(independence.by_item(readings, "labels", "version"))
    revised = readings.filter(revision__gt=1).order_by("revision").values_list("item", "reader", "labels")
    latest = {(item, reader): labels for item, reader, labels in revised}
    names = dict(User.objects.filter(pk__in=readings.values("reader")).values_list("pk", "username"))
    tree, found = project.scheme.tree, []
    for item_id, answers in alone:
        readers = sorted(answers, key=names.__getitem__)
        first = [answers[reader][1] for reader in readers]
        now = [latest.get((item_id, reader), answers[reader][1]) for reader in readers]
        asked = _asked_of_all(tree, {version for _, _, version in answers.values()})
        if differences := _differences(by_id[item_id], asked, first, now):
            found.append(Case(by_id[item_id], [names[reader] for reader in readers], differences))
    return sorted(found, key=lambda case: case.item.state != QueueItem.State.DISPUTED)


def _asked_of_all(labels: Sequence[Label], versions: set[uuid.UUID]) -> list[Label]:
    schemes = [scheme_of(version) for version in versions]
    return [label for label in labels if all(label.key in scheme.by_key for scheme in schemes)]


def _differences(
    item: QueueItem, labels: list[Label], first: list[dict[str, str]], now: list[dict[str, str]]
) -> list[Difference]:
    outcome = item.verdict.labels if hasattr(item, "verdict") else {}
    differences = []
    for label in labels:
        answers = [(a.get(label.key, ""), b.get(label.key, "")) for a, b in zip(first, now, strict=True)]
        if len(set(answers)) > 1:
            differences.append(Difference(label, answers, outcome.get(label.key, "")))
    return differences


def hardest_labels(found: Sequence[Case]) -> list[tuple[Label, int]]:
    """Each label with the number of reports on which it was read differently, most first."""
    labels = [difference.label for case in found for difference in case.differences]
    by_key = {label.key: label for label in labels}
    return [(by_key[key], count) for key, count in Counter(label.key for label in labels).most_common()]
