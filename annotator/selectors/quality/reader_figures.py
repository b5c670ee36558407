"""Each reader's work: how much, how fast, and how far a suggestion sways them."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cached_property
from statistics import median

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, Q

from annotator.models import Project, QueueItem, Reading
from annotator.selectors.quality import independence
from mlcore.annotation import Annotation, Diff
from mlcore.evaluation import Counts, Estimate, entity_counts, pooled_entity_f1


@dataclass
class Following:
    """How often a reading equalled the suggestion on every label."""

    readings: int = 0
    same: int = 0
    items: set[int] = field(default_factory=set)

    @property
    def estimate(self) -> Estimate | None:
        # Two readings of one report are not two independent cases, so the interval goes by reports.
        value, reports = self.same / max(self.readings, 1), len(self.items)
        estimate = Estimate.of_share(round(value * reports), reports)
        return replace(estimate, value=value) if estimate else None


@dataclass
class EntityFollowing:
    """Exact F1 between the entities that were marked and those that were suggested."""

    readings: int = 0
    by_item: dict[int, Counts] = field(default_factory=lambda: defaultdict(Counts))

    @cached_property
    def estimate(self) -> Estimate | None:
        return pooled_entity_f1(self.by_item.values())


@dataclass
class ReaderFigures:
    name: str
    # Why they read no more. Empty: they still do.
    gone: str = ""
    read: set[int] = field(default_factory=set)
    adjudicated: set[int] = field(default_factory=set)
    seconds: list[float] = field(default_factory=list)
    shown: Following = field(default_factory=Following)
    hidden: Following = field(default_factory=Following)
    entities_shown: EntityFollowing = field(default_factory=EntityFollowing)
    entities_hidden: EntityFollowing = field(default_factory=EntityFollowing)

    @property
    def pace(self) -> float | None:
        return median(self.seconds) if self.seconds else None

    @property
    def anchoring(self) -> Estimate | None:
        return _gap(self.shown.estimate, self.hidden.estimate)

    @property
    def entity_anchoring(self) -> Estimate | None:
        return _gap(self.entities_shown.estimate, self.entities_hidden.estimate)


def _gap(shown: Estimate | None, hidden: Estimate | None) -> Estimate | None:
    return shown.less(hidden) if shown and hidden else None


def of_team(project: Project) -> tuple[list[ReaderFigures], ReaderFigures]:
    """The figures of each present or past reader, and those of all together."""
    people, everyone = _people(project), ReaderFigures("Everyone")
    # Somebody may save their first reading between the queries.
    known = defaultdict(lambda: ReaderFigures(""), people)
    _count_work(project, known, everyone)
    _count_following(project, known, everyone)
    return list(people.values()), everyone


def _count_work(project: Project, people: dict[int, ReaderFigures], everyone: ReaderFigures) -> None:
    readings = independence.countable(project).exclude(kind=Reading.Kind.LATE)
    rows = readings.values_list("reader", "item__report", "kind", "revision", "seconds")
    adjudication = Reading.Kind.ADJUDICATION.value
    for reader, report, kind, revision, seconds in rows:
        adjudicates = kind == adjudication
        for figures in (people[reader], everyone):
            (figures.adjudicated if adjudicates else figures.read).add(report)
            if not adjudicates and revision == 1 and seconds is not None:
                figures.seconds.append(seconds)


def _count_following(project: Project, people: dict[int, ReaderFigures], everyone: ReaderFigures) -> None:
    """Only among the doubtful picks is it chance alone that hides the suggestion."""
    doubtful = independence.countable(project).filter(item__reason__in=QueueItem.DOUBTFUL)
    found = [
        (item, reader, pk, blind)
        for item, answers in independence.by_item(doubtful, "blind")
        for reader, (pk, blind) in answers.items()
    ]
    ids = [pk for _, _, pk, _ in found]
    known = independence.memory(_match, project.version.pk)
    matches = independence.digested(known, _match, ids, "annotation", "suggested")
    for (item, reader, _, blind), (same, counts) in zip(found, matches, strict=True):
        for figures in (people[reader], everyone):
            if same is not None:
                following = figures.hidden if blind else figures.shown
                following.readings += 1
                following.same += same
                following.items.add(item)
            if counts is not None:
                entities = figures.entities_hidden if blind else figures.entities_shown
                entities.readings += 1
                entities.by_item[item] += counts


def _match(given: Annotation, suggested: Annotation) -> tuple[bool | None, Counts | None]:
    """Whether labels and findings are as suggested, and the entities' counts. None: it was not asked for."""
    same = given.labels == suggested.labels if given.labels or suggested.labels else None
    if same and given.findings is not None and suggested.findings is not None:
        same = not Diff([given, suggested]).findings
    if given.spans is None or suggested.spans is None:
        return same, None
    return same, sum(entity_counts([given.spans], [suggested.spans]).values(), Counts())


def _people(project: Project) -> dict[int, ReaderFigures]:
    members = set(project.members.values_list("user", flat=True))
    working = project.members.filter(Q(is_reader=True) | Q(is_adjudicator=True)).values("user")
    has_read = Exists(project.readings.filter(reader=OuterRef("pk")))
    users = User.objects.filter(Q(pk__in=working) | has_read).order_by("username")
    return {
        user.pk: ReaderFigures(
            user.username, "removed" if user.pk not in members else "" if user.is_active else "deactivated"
        )
        for user in users
    }
