"""Which readings and verdicts count, and where the readers of a report differ."""

from collections.abc import Iterable, Sequence
from operator import attrgetter

from django.db.models import Case, OuterRef, Q, QuerySet, Subquery, When
from django.db.models.functions import Coalesce

from annotator.models import QueueItem, Reading, Verdict
from annotator.models.schemes import scheme_of
from mlcore.annotation import Diff


def counted_readings(item: QueueItem) -> list[Reading]:
    readings = last_words_of(item.readings.select_related("reader", "version"))
    return sorted(readings, key=attrgetter("reader.username"))


def diff(readings: Sequence[Reading]) -> Diff:
    """Compares them in what all their readers were asked."""
    return Diff([it.annotation for it in readings], [scheme_of(it.version_id) for it in readings])


def in_order(verdicts: QuerySet[Verdict]) -> QuerySet[Verdict]:
    """By when the question was put, so that revising an old reading cannot overrule a newer verdict."""
    return verdicts.order_by("report", Coalesce("item__created_at", "batch__created_at"), "pk")


def marking_version(part: str = "spans") -> Subquery:
    """For a query of reports: the scheme version whose types of entity were looked for in the gold.

    The gold's own version is that of its last verdict, which may have answered one label alone.
    """
    markings = in_order(Verdict.objects.filter(report=OuterRef("pk"), annotation__has_key=part))
    return Subquery(markings.reverse().values("version")[:1])


def linking_version() -> Case:
    """The same for types of relation, which a later verdict on the entities alone does not answer."""
    return Case(When(gold__annotation__has_key="relations", then=marking_version("relations")))


def is_superseded(item: QueueItem) -> bool:
    """Whether a later reading of the whole report, or an import, goes over this item's verdict."""
    later = Q(item__created_at__gt=item.created_at, item__only_labels=[]) | Q(
        batch__created_at__gt=item.created_at
    )
    return Verdict.objects.filter(later, report=item.report_id).exists()


def last_words_of(readings: Iterable[Reading]) -> list[Reading]:
    last_words = {reading.reader_id: reading for reading in sorted(readings, key=attrgetter("pk"))}
    return [reading for reading in last_words.values() if reading.kind != Reading.Kind.LATE]
