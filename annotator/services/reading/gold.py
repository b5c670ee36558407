"""Turns readings into verdicts, and a report's verdicts into its gold."""

from collections.abc import Iterable
from itertools import groupby
from operator import attrgetter

from django.db import transaction
from django.db.models import prefetch_related_objects

from annotator.models import Gold, Project, QueueItem, Reading, Report, Seat, Source, Verdict
from annotator.models.schemes import scheme_of
from annotator.selectors.reading import marked
from annotator.selectors.reading.consensus import (
    counted_readings,
    disputed_keys,
    in_order,
    last_words_of,
    shared_keys,
)
from annotator.storage.chunks import chunks
from mlcore.annotation import spans_as_json
from mlcore.scheme import Statement, combine, propagate


def settle(item: QueueItem) -> None:
    """With the item locked: once every reader has read it, make gold or call an adjudicator."""
    unread = item.seats.filter(done=False).exclude(number=Seat.ADJUDICATION)
    if item.state in QueueItem.CLOSED or unread.exists():
        return
    readings = counted_readings(item)
    deciding = _deciding(readings)
    if not (disputed_keys(deciding) or marked.disputed(deciding)):
        _record_verdict(item, deciding, readings)
        item.seats.filter(done=False).delete()
        item.state = QueueItem.State.SETTLED
    else:
        Verdict.objects.filter(item=item).delete()
        # Skipping it as a reader must not hide it from the same person as an adjudicator.
        if item.state == QueueItem.State.OPEN:
            item.skips.all().delete()
        if item.report.exclusion:
            item.state = QueueItem.State.SUSPENDED
        else:
            item.seats.get_or_create(number=Seat.ADJUDICATION)
            item.state = QueueItem.State.DISPUTED
    item.save(update_fields=["state"])
    refresh(item.project, [item.report_id])


def _record_verdict(item: QueueItem, deciding: list[Reading], everyone: list[Reading]) -> None:
    oldest = min(deciding, key=attrgetter("version.number"))
    source = Source.CONSENSUS if len(deciding) > 1 else Source.READING
    verdict = {
        "report": item.report,
        "labels": {key: oldest.labels[key] for key in shared_keys(deciding) if key in oldest.labels},
        "spans": spans_as_json(marked.markers(deciding)) if marked.shared_types(deciding) else None,
        "source": Source.ADJUDICATION if oldest.kind == Reading.Kind.ADJUDICATION else source,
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


def refresh(project: Project, report_ids: Iterable[int]) -> None:
    """Inside a transaction: rebuild these reports' gold from their verdicts."""
    for chunk in chunks(report_ids):
        # Wait for whoever else is changing these reports' gold, so as to see their verdicts.
        list(Report.objects.filter(pk__in=chunk).select_for_update(no_key=True).order_by("pk").values("pk"))
        verdicts = in_order(Verdict.objects.filter(report__in=chunk))
        groups = [list(group) for _, group in groupby(verdicts, attrgetter("report_id"))]
        prefetch_related_objects([it for group in groups if len(group) > 1 for it in group], "item__readings")
        merged = [_merge(project, group) for group in groups]
        Gold.objects.filter(pk__in=set(chunk) - {gold.report_id for gold in merged}).delete()
        Gold.objects.bulk_create(
            merged,
            update_conflicts=True,
            unique_fields=["report"],
            update_fields=["labels", "spans", "source", "readers", "version"],
        )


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
        labels=_merged_labels(verdicts),
        spans=marking.spans if marking else None,
        # Reading one new label does not change where the rest came from.
        source=max(reversed(deciding), key=lambda it: len(it.labels) + (it is marking)).source,
        readers=sorted({name for verdict in deciding for name in verdict.readers}),
        version_id=last.version_id,
    )


def _merged_labels(verdicts: list[Verdict]) -> dict[str, str]:
    first = verdicts[0]
    if len(verdicts) > 1:
        return combine([_statement(verdict) for verdict in verdicts])
    return first.labels if first.item_id else propagate(scheme_of(first.version_id), first.labels)


def _statement(verdict: Verdict) -> Statement:
    scheme = scheme_of(verdict.version_id)
    if verdict.item is None:
        return Statement(scheme, verdict.labels, frozenset(scheme.by_key))
    deciding = _deciding(last_words_of(verdict.item.readings.all()))
    asked = frozenset(key for key in shared_keys(deciding) if key in (verdict.item.only_labels or [key]))
    empty = asked - verdict.labels.keys()
    # A reading through the API may leave out any label, which then is not assessed.
    is_complete = all(scheme.by_key[key].options for key in empty)
    return Statement(scheme, _stated(verdict, deciding), asked, empty if is_complete else frozenset())


def _stated(verdict: Verdict, deciding: list[Reading]) -> dict[str, str]:
    """The verdict's labels, without those that its readers only implied."""
    stated: dict[str, str] = {}
    for reading in deciding:
        for key in reading.stated.keys() & verdict.labels.keys():
            if stated.get(key) != verdict.labels[key]:
                stated[key] = reading.stated[key]
    # Readers with different schemes may have reached the same labels by different links.
    is_enough = verdict.labels.items() <= propagate(scheme_of(verdict.version_id), stated).items()
    return stated if is_enough else verdict.labels


def _deciding(readings: list[Reading]) -> list[Reading]:
    return [reading for reading in readings if reading.kind == Reading.Kind.ADJUDICATION] or readings


def rebuild_stale() -> None:
    """After an upgrade that changed how verdicts combine."""
    for project in Project.objects.filter(gold_is_stale=True):
        for chunk in chunks(list(project.gold.values_list("pk", flat=True))):
            with transaction.atomic():
                refresh(project, chunk)
        Project.objects.filter(pk=project.pk).update(gold_is_stale=False)
