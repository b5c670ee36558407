"""The disputes that wait, and who could decide them."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from django.db.models import Exists, OuterRef, Prefetch, QuerySet
from django.utils import timezone

from annotator.models import Membership, Project, QueueItem, Reading
from annotator.selectors.reading import consensus
from mlcore.annotation import Diff
from mlcore.records import TEST
from mlcore.scheme import Keyed, Scheme


@dataclass(frozen=True)
class Dispute:
    item: QueueItem
    readers: list[str]
    # Titles. Empty for an evaluation report, whose hard labels could inspire terms.
    labels: list[str]
    # Likewise, the title of each type of entity or relation with its number of differences.
    entities: list[tuple[str, int]]
    # The adjudicators who did not read it, and those of them who have skipped it.
    free: list[str]
    skipped_by: list[str]
    held_by: str | None


def _adjudicators(project: Project) -> QuerySet[Membership]:
    return project.members.filter(is_adjudicator=True, user__is_active=True)


def waiting(project: Project) -> QuerySet[QueueItem]:
    return project.items.filter(state=QueueItem.State.DISPUTED, report__exclusion="")


def _decidable(project: Project) -> Exists:
    took_part = Reading.objects.filter(item=OuterRef(OuterRef("pk")), reader=OuterRef("user"))
    return Exists(_adjudicators(project).filter(~Exists(took_part)))


def stuck(project: Project) -> QuerySet[QueueItem]:
    """Disputes that every adjudicator has read, or that have no adjudicator at all."""
    return waiting(project).filter(~_decidable(project))


def listing(project: Project) -> QuerySet[QueueItem]:
    """The stuck ones first, with what `describe` needs."""
    readings = Reading.objects.current().select_related("reader")
    items = waiting(project).alias(decidable=_decidable(project)).order_by("decidable", "priority", "pk")
    return items.select_related("report").prefetch_related(
        Prefetch("readings", readings),
        "seats",
        "skips",
    )


def describe(project: Project, items: Iterable[QueueItem]) -> list[Dispute]:
    adjudicators = dict(
        _adjudicators(project).order_by("user__username").values_list("user", "user__username")
    )
    scheme = project.scheme
    return [_describe(item, adjudicators, scheme) for item in items]


def _describe(item: QueueItem, adjudicators: dict[int, str], scheme: Scheme) -> Dispute:
    readings = [reading for reading in item.readings.all() if reading.kind == Reading.Kind.READING]
    readers = {reading.reader_id for reading in item.readings.all()}
    free = {user: name for user, name in adjudicators.items() if user not in readers}
    diff = consensus.diff(readings)
    is_told = item.report.split != TEST
    keys = diff.labels | diff.findings if is_told else {}
    holders = (
        seat.reader_id for seat in item.seats.all() if seat.held_until and seat.held_until > timezone.now()
    )
    return Dispute(
        item=item,
        readers=sorted(reading.reader.username for reading in readings),
        labels=[scheme.by_key[key].title if key in scheme.by_key else key for key in keys],
        entities=_entity_differences(diff, scheme) if is_told else [],
        free=list(free.values()),
        skipped_by=[free[skip.reader_id] for skip in item.skips.all() if skip.reader_id in free],
        held_by=next((free[user] for user in holders if user in free), None),
    )


def _entity_differences(diff: Diff, scheme: Scheme) -> list[tuple[str, int]]:
    def counted(keys: Iterable[str], types: Mapping[str, Keyed]) -> list[tuple[str, int]]:
        counts = Counter(sorted(keys)).most_common()
        return [(types[key].title if key in types else key, count) for key, count in counts]

    mentions = {span.mention for span in (*diff.spans, *diff.states)}
    entities = counted((it.label for it in mentions), scheme.span_types)
    return entities + counted((it.label for it in diff.relations), scheme.relation_types)
