"""How a pilot batch stands, and where its readers differed."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.lookups import Exact, GreaterThan

from annotator.models import Project, QueueItem, Reading, Reason, Seat
from annotator.models.schemes import scheme_of
from annotator.selectors.quality import independence
from mlcore.annotation import Span, spans_from_json
from mlcore.evaluation import contested
from mlcore.records import TRAIN
from mlcore.scheme import Label, SpanType

MOST_REPORTS = 200
MARKED, NOT_MARKED = "marked", "not marked"
READ_BY_ALL = (QueueItem.State.DISPUTED, QueueItem.State.SETTLED)


@dataclass(frozen=True)
class Progress:
    name: str
    active: bool
    read: int
    total: int


@dataclass(frozen=True)
class Difference:
    label: Label | SpanType
    # For each reader: the answer that they gave alone, and their answer now. Empty: none.
    answers: list[tuple[str, str]]
    # What the dispute was settled as.
    outcome: str
    # An entity's words. Empty for a label.
    words: str = ""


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
    return items(project).filter(GreaterThan(_readers(), 1), state__in=READ_BY_ALL)


def read_alone(project: Project) -> QuerySet[QueueItem]:
    """Those whose other readers left the team, in a project that asks for one reading."""
    return items(project).filter(Exact(_readers(), 1), state__in=READ_BY_ALL)


def _readers() -> Subquery:
    read = Seat.objects.filter(item=OuterRef("pk"), done=True).exclude(number=Seat.ADJUDICATION)
    return Subquery(read.values("item").annotate(count=Count("pk")).values("count"))


def unstaffed(project: Project) -> QuerySet[QueueItem]:
    """Those with a free seat that no reader of the team can take."""
    seated = Seat.objects.filter(item=OuterRef(OuterRef("pk")), reader=OuterRef("user"))
    others = project.members.filter(~Exists(seated), is_reader=True, user__is_active=True)
    return items(project).filter(~Exists(others), state=QueueItem.State.OPEN, seats__reader=None).distinct()


def progress(project: Project) -> list[Progress]:
    seats = Seat.objects.filter(item__in=items(project), reader__isnull=False)
    rows = seats.exclude(number=Seat.ADJUDICATION).values_list("reader__username", "reader__is_active")
    counted = rows.annotate(read=Count("pk", filter=Q(done=True)), total=Count("pk"))
    return [Progress(*row) for row in counted.order_by("reader__username")]


def cases(project: Project) -> list[Case]:
    """The reports that everybody has read, and not alike. Those still in dispute come first."""
    by_id = {item.pk: item for item in finished(project).select_related("report", "verdict")}
    readings = Reading.objects.filter(item__in=list(by_id), kind=Reading.Kind.READING)
    alone = list(independence.by_item(readings, "labels", "spans", "version"))
    revised = readings.filter(revision__gt=1).order_by("revision")
    latest = {row[:2]: row[2:] for row in revised.values_list("item", "reader", "labels", "spans")}
    names = dict(User.objects.filter(pk__in=readings.values("reader")).values_list("pk", "username"))
    scheme, found = project.scheme, []
    for item_id, answers in alone:
        readers = sorted(answers, key=names.__getitem__)
        _, labels, spans, versions = zip(*(answers[reader] for reader in readers), strict=True)
        revisions = (latest.get((item_id, reader), answers[reader][1:3]) for reader in readers)
        labels_now, spans_now = zip(*revisions, strict=True)
        # The scheme may have changed between the readers.
        schemes, item = [scheme_of(version) for version in set(versions)], by_id[item_id]
        asked = [label for label in scheme.tree if all(label.key in it.by_key for it in schemes)]
        types = {kind.key: kind for kind in scheme.spans if all(kind.key in it.span_types for it in schemes)}
        differences = _differences(item, asked, labels, labels_now)
        differences += _entity_differences(item, types, spans, spans_now)
        if differences:
            found.append(Case(item, [names[reader] for reader in readers], differences))
    return sorted(found, key=lambda case: case.item.state != QueueItem.State.DISPUTED)


def _differences(
    item: QueueItem, labels: list[Label], first: Sequence[dict[str, str]], now: Sequence[dict[str, str]]
) -> list[Difference]:
    outcome = item.verdict.labels if hasattr(item, "verdict") else {}
    differences = []
    for label in labels:
        answers = [(a.get(label.key, ""), b.get(label.key, "")) for a, b in zip(first, now, strict=True)]
        if len(set(answers)) > 1:
            differences.append(Difference(label, answers, outcome.get(label.key, "")))
    return differences


def _entity_differences(
    item: QueueItem, types: dict[str, SpanType], first: Sequence[Any], now: Sequence[Any]
) -> list[Difference]:
    """From each reader's spans as they are stored."""
    if None in first:
        return []
    alone = [spans_from_json(spans) or () for spans in first]
    revised = [a if b == c else spans_from_json(c) or () for a, b, c in zip(alone, first, now, strict=True)]
    outcome = spans_from_json(item.verdict.spans) or () if hasattr(item, "verdict") else ()
    return [
        Difference(
            types[entity.label],
            [(_answer(entity, a), _answer(entity, b)) for a, b in zip(alone, revised, strict=True)],
            _answer(entity, outcome),
            entity.words(item.report.text),
        )
        for entity in contested(alone if revised == alone else [*alone, *revised])
        if entity.label in types
    ]


def _answer(entity: Span, spans: Sequence[Span]) -> str:
    """The codes that a reading gives this entity, or else whether it has it at all."""
    codes = [span.code for span in spans if span.ranges == entity.ranges and span.label == entity.label]
    return ", ".join(filter(None, codes)) or (MARKED if codes else NOT_MARKED)


def hardest_labels(found: Sequence[Case]) -> list[tuple[Label | SpanType, int, bool]]:
    """Each label and type, with the number of reports on which it differed and whether it is a type."""
    # A label and a type may share a key.
    by_case = [{(it.label.key, bool(it.words)): it.label for it in case.differences} for case in found]
    labels = {key: label for differing in by_case for key, label in differing.items()}
    counts = Counter(key for differing in by_case for key in differing)
    return [(labels[key], count, key[1]) for key, count in counts.most_common()]
