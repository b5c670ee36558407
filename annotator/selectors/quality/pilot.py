"""How a pilot batch stands, and where its readers differed."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from django.contrib.auth.models import User
from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.lookups import Exact, GreaterThan

from annotator.models import Project, QueueItem, Reading, Reason, Seat
from annotator.models.schemes import scheme_of
from annotator.selectors.quality import independence
from mlcore.annotation import Annotation, Diff, Relation, Span, under
from mlcore.records import TRAIN
from mlcore.scheme import Keyed, Label, RelationType, Scheme, SpanType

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
    label: Keyed
    # For each reader: the answer that they gave alone, and their answer now. Empty: none.
    answers: list[tuple[str, str]]
    # What the dispute was settled as.
    outcome: str
    # The words of an entity or a relation. Empty for a label.
    words: str = ""
    # The answers list the label's findings, one a line.
    of_findings: bool = False

    @property
    def editor(self) -> str:
        """The name of the route that edits its definition."""
        return {SpanType: "scheme-span", RelationType: "scheme-relation"}.get(
            type(self.label), "scheme-label"
        )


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
    alone = list(independence.by_item(readings, "annotation", "version"))
    revised = readings.filter(revision__gt=1).order_by("revision")
    latest = {row[:2]: row[2] for row in revised.values_list("item", "reader", "annotation")}
    names = dict(User.objects.filter(pk__in=readings.values("reader")).values_list("pk", "username"))
    scheme, found = project.scheme, []
    for item_id, answers in alone:
        readers = sorted(answers, key=names.__getitem__)
        _, first, versions = zip(*(answers[reader] for reader in readers), strict=True)
        now = [latest.get((item_id, reader), answers[reader][1]) for reader in readers]
        item, schemes = by_id[item_id], [scheme_of(version) for version in set(versions)]
        if differences := _differences(item, scheme, schemes, first, now):
            found.append(Case(item, [names[reader] for reader in readers], differences))
    return sorted(found, key=lambda case: case.item.state != QueueItem.State.DISPUTED)


def _differences(
    item: QueueItem,
    scheme: Scheme,
    seen: list[Scheme],
    first: Sequence[Annotation],
    now: Sequence[Annotation],
) -> list[Difference]:
    """In what today's scheme has, and all those that the readers saw."""
    outcome = item.verdict.annotation if hasattr(item, "verdict") else Annotation()
    keys, types = {*Diff(first, seen).labels, *Diff(now, seen).labels}, scheme.span_types
    overall, text, kinds = Diff([*first, *now], seen), item.report.text, scheme.relation_types
    entities = {it.mention for it in (*overall.spans, *overall.states) if it.label in types}
    questions = [(label, partial(_state, label), "") for label in scheme.tree if label.key in keys]
    restated = {it.mention for it in overall.states}
    marks = [
        (types[it.label], partial(_marked, it, it in restated), it.words(text)) for it in sorted(entities)
    ]
    links = [
        (kinds[it.label], partial(_linked, it), f"{it.source.words(text)} → {it.target.words(text)}")
        for it in overall.relations
        if it.label in kinds
    ]
    pairs = list(zip(first, now, strict=True))
    # Where one reader alone has findings, the label's own difference says so.
    described = {
        key
        for said in (first, now)
        for key in Diff(said, seen).findings
        if sum(any(it.label == key for it in each.findings or ()) for each in said) > 1
    }
    listed = [
        (label, partial(_findings, scheme, key)) for key, label in scheme.detailed.items() if key in described
    ]

    def difference(about: Keyed, answer: Callable[[Annotation], str], words: str = "") -> Difference:
        return Difference(about, [(answer(a), answer(b)) for a, b in pairs], answer(outcome), words)

    return [
        *(difference(*it) for it in questions),
        *(replace(difference(*it), of_findings=True) for it in listed),
        *(difference(*it) for it in marks),
        *(difference(*it) for it in links),
    ]


def _state(label: Label, said: Annotation) -> str:
    state = said.labels.get(label.key, "")
    return label.shown(state) if label.accepts(state) else state


def _findings(scheme: Scheme, key: str, said: Annotation) -> str:
    return "\n".join(it.described(scheme) for it in under(scheme, said.findings or ()) if it.label == key)


def _marked(entity: Span, with_state: bool, said: Annotation) -> str:
    """The state and codes that it gives this entity, or else whether it has it at all."""
    own = [it for it in said.spans or () if it.mention == entity]
    told = [*(it.state for it in own[:with_state]), *(it.code for it in own)]
    return ", ".join(filter(None, told)) or (MARKED if own else NOT_MARKED)


def _linked(relation: Relation, said: Annotation) -> str:
    return MARKED if relation in (said.relations or ()) else NOT_MARKED


def hardest_labels(found: Sequence[Case]) -> list[tuple[Keyed, int, bool]]:
    """Each label and type, with the number of reports on which it differed and whether it is a type."""
    # A label and a type may share a key.
    by_case = [{(it.label.key, bool(it.words)): it.label for it in case.differences} for case in found]
    labels = {key: label for differing in by_case for key, label in differing.items()}
    counts = Counter(key for differing in by_case for key in differing)
    return [(labels[key], count, key[1]) for key, count in counts.most_common()]
