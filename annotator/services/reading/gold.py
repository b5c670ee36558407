"""Turns readings into verdicts, and a report's verdicts into its gold."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import attrgetter

from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from annotator.models import Gold, Project, QueueItem, Reading, Report, Seat, Source, Verdict
from annotator.models.schemes import scheme_of
from annotator.services.chunks import chunks
from annotator.services.reading import marked
from mlcore.records import spans_as_json
from mlcore.scheme import propagate


def counted_readings(item: QueueItem) -> list[Reading]:
    readings = item.readings.current().exclude(kind=Reading.Kind.LATE)
    return list(readings.select_related("reader", "version").order_by("reader__username"))


def shared_keys(readings: Sequence[Reading]) -> list[str]:
    """The labels that all these readers were asked for: the scheme may have changed between them."""
    first, *others = (scheme_of(reading.version_id).by_key for reading in readings)
    return [key for key in first if all(key in other for other in others)]


def disputed_keys(readings: Sequence[Reading]) -> list[str]:
    return [
        key for key in shared_keys(readings) if len({reading.labels.get(key) for reading in readings}) > 1
    ]


def settle(item: QueueItem) -> None:
    """With the item locked: once every reader has read it, make gold or call an adjudicator."""
    unread = item.seats.filter(done=False).exclude(number=Seat.ADJUDICATION)
    if item.state in (QueueItem.State.WITHDRAWN, QueueItem.State.IMPORTED) or unread.exists():
        return
    readings = counted_readings(item)
    ruling = [reading for reading in readings if reading.kind == Reading.Kind.ADJUDICATION]
    if ruling or not (disputed_keys(readings) or marked.disputed(readings)):
        source = Source.CONSENSUS if len(readings) > 1 else Source.READING
        _record_verdict(item, Source.ADJUDICATION if ruling else source, ruling or readings, readings)
        item.seats.filter(done=False).delete()
        item.state = QueueItem.State.SETTLED
    else:
        Verdict.objects.filter(item=item).delete()
        # Skipping it as a reader must not hide it from the same person as an adjudicator.
        if item.state == QueueItem.State.OPEN:
            item.skips.all().delete()
        if item.report.exclusion:
            item.state = QueueItem.State.WITHDRAWN
        else:
            item.seats.get_or_create(number=Seat.ADJUDICATION)
            item.state = QueueItem.State.DISPUTED
    item.save(update_fields=["state"])
    refresh(item.project, [item.report_id])


def _record_verdict(
    item: QueueItem, source: Source, deciding: list[Reading], everyone: list[Reading]
) -> None:
    oldest = min(deciding, key=attrgetter("version.number"))
    verdict = {
        "report": item.report,
        "labels": {key: oldest.labels[key] for key in shared_keys(deciding) if key in oldest.labels},
        "spans": spans_as_json(marked.markers(deciding)) if marked.shared_types(deciding) else None,
        "source": source,
        "readers": [reading.reader.username for reading in everyone],
        "version": oldest.version,
    }
    # One statement, where update_or_create takes six.
    Verdict.objects.bulk_create(
        [Verdict(item=item, **verdict)],
        update_conflicts=True,
        unique_fields=["item"],
        update_fields=[*verdict],
    )


def in_order(verdicts: QuerySet[Verdict]) -> QuerySet[Verdict]:
    """By when the question was put, so that revising an old reading cannot overrule a newer verdict."""
    return verdicts.order_by("report", Coalesce("item__created_at", "batch__created_at"), "pk")


def marking_version() -> Subquery:
    """For a query of reports: the scheme version whose types of entity were looked for in the gold.

    The gold's own version is that of its last verdict, which may have answered one label alone.
    """
    markings = in_order(Verdict.objects.filter(report=OuterRef("pk"), spans__isnull=False))
    return Subquery(markings.reverse().values("version")[:1])


def refresh(project: Project, report_ids: Iterable[int]) -> None:
    """Inside a transaction: rebuild these reports' gold from their verdicts."""
    for chunk in chunks(report_ids):
        # Wait for whoever else is changing these reports' gold, so as to see their verdicts.
        list(Report.objects.filter(pk__in=chunk).select_for_update(no_key=True).order_by("pk").values("pk"))
        verdicts = in_order(Verdict.objects.filter(report__in=chunk))
        merged = [_merge(project, list(group)) for _, group in groupby(verdicts, attrgetter("report_id"))]
        Gold.objects.filter(pk__in=set(chunk) - {gold.report_id for gold in merged}).delete()
        Gold.objects.bulk_create(
            merged,
            update_conflicts=True,
            unique_fields=["report"],
            update_fields=["labels", "spans", "source", "readers", "version"],
        )


def is_superseded(item: QueueItem) -> bool:
    """Whether a later reading of the whole report, or an import, goes over this item's verdict."""
    later = Q(item__created_at__gt=item.created_at, item__only_labels=[]) | Q(
        batch__created_at__gt=item.created_at
    )
    return Verdict.objects.filter(later, report=item.report_id).exists()


def _merge(project: Project, verdicts: list[Verdict]) -> Gold:
    last = verdicts[-1]
    marking = next((it for it in reversed(verdicts) if it.spans is not None), None)
    labelling = [it for it in verdicts if it.labels or it.spans is None] or [last]
    deciding = [
        it
        for it in verdicts
        if it in (marking, labelling[-1]) or it.labels.keys() - labelling[-1].labels.keys()
    ]
    return Gold(
        report_id=last.report_id,
        project=project,
        labels=_merged_labels(labelling),
        spans=marking.spans if marking else None,
        # Reading one new label does not change where the rest came from.
        source=max(reversed(deciding), key=lambda it: len(it.labels) + (it is marking)).source,
        readers=sorted({name for verdict in deciding for name in verdict.readers}),
        version_id=last.version_id,
    )


def _merged_labels(verdicts: list[Verdict]) -> dict[str, str]:
    stated: dict[str, str] = {}
    assessed: set[str] = set()
    for verdict in verdicts:
        scheme = scheme_of(verdict.version_id)
        said = verdict.labels
        if verdict.source == Source.IMPORT:
            # What a file only implies is worked out last, so that it goes when its cause is corrected.
            said = {
                key: state for key, state in propagate(scheme, said).items() if key in said or key in stated
            }
            assessed.update(scheme.by_key)
        # A new answer for a parent also answers its choices, even by leaving them empty.
        reopened = {label.key for label in scheme.labels if label.options and label.parent in said}
        stated = {key: state for key, state in stated.items() if key not in reopened} | said
    # Keep the tree consistent, but never fill in a label that nobody was asked for.
    implied = propagate(scheme, stated)
    return stated | {key: state for key, state in implied.items() if key in stated or key in assessed}
