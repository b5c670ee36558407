"""Turns readings into verdicts, and a report's verdicts into its gold."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import attrgetter

from annotator.models import Gold, Project, QueueItem, Reading, Seat, Source, Verdict
from annotator.models.schemes import scheme_of
from annotator.services.chunks import chunks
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
    if ruling or not disputed_keys(readings):
        source = Source.CONSENSUS if len(readings) > 1 else Source.READING
        _record_verdict(item, Source.ADJUDICATION if ruling else source, ruling or readings, readings)
        item.seats.filter(done=False).delete()
        item.state = QueueItem.State.SETTLED
    else:
        Verdict.objects.filter(item=item).delete()
        item.seats.get_or_create(number=Seat.ADJUDICATION)
        item.state = QueueItem.State.DISPUTED
    item.save(update_fields=["state"])
    refresh(item.project, [item.report_id])


def _record_verdict(
    item: QueueItem, source: Source, deciding: list[Reading], everyone: list[Reading]
) -> None:
    oldest = min(deciding, key=attrgetter("version.number"))
    verdict = {
        "report_id": item.report_id,
        "labels": {key: oldest.labels[key] for key in shared_keys(deciding) if key in oldest.labels},
        "source": source,
        "readers": [reading.reader.username for reading in everyone],
        "version": oldest.version,
    }
    Verdict.objects.update_or_create(item=item, defaults=verdict)


def refresh(project: Project, report_ids: Iterable[int]) -> None:
    """Inside a transaction: rebuild these reports' gold from their verdicts."""
    for chunk in chunks(report_ids):
        verdicts = Verdict.objects.filter(report__in=chunk).order_by("report", "pk")
        merged = [_merge(project, list(group)) for _, group in groupby(verdicts, attrgetter("report_id"))]
        Gold.objects.filter(pk__in=set(chunk) - {gold.report_id for gold in merged}).delete()
        Gold.objects.bulk_create(
            merged,
            update_conflicts=True,
            unique_fields=["report"],
            update_fields=["labels", "source", "readers", "version"],
        )


def _merge(project: Project, verdicts: list[Verdict]) -> Gold:
    labels: dict[str, str] = verdicts[0].labels
    for verdict in verdicts[1:]:
        scheme = scheme_of(verdict.version_id)
        # A new answer for a parent also answers its choices, even by leaving them empty.
        reopened = {label.key for label in scheme.labels if label.options and label.parent in verdict.labels}
        labels = {key: state for key, state in labels.items() if key not in reopened} | verdict.labels
        # Keep the tree consistent, but never fill in a label that nobody assessed.
        implied = propagate(scheme, labels)
        labels = {key: implied.get(key, state) for key, state in labels.items()}
    deciding = [
        verdict
        for verdict in verdicts
        if verdict is verdicts[-1] or not verdict.labels.keys() <= verdicts[-1].labels.keys()
    ]
    return Gold(
        report_id=verdicts[-1].report_id,
        project=project,
        labels=labels,
        source=verdicts[-1].source,
        readers=sorted({name for verdict in deciding for name in verdict.readers}),
        version_id=verdicts[-1].version_id,
    )
