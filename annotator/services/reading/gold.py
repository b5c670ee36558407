"""Turns readings into verdicts, and a report's verdicts into its gold."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from itertools import groupby
from operator import attrgetter

from django.db import connection, transaction
from django.db.models import prefetch_related_objects

from annotator.models import Gold, GoldSource, Project, QueueItem, Reading, Report, Seat, Verdict
from annotator.models.schemes import scheme_of
from annotator.selectors.reading import consensus
from annotator.storage.bulk import chunks
from annotator.storage.write_lock import pieces
from mlcore.annotation import Annotation, Statement, agreeing, combine
from mlcore.scheme import Scheme, propagate


def settle(item: QueueItem) -> None:
    """With the item locked: once every reader has read it, make gold or call an adjudicator."""
    unread = set(item.seats.filter(done=False).values_list("number", flat=True))
    if item.state in QueueItem.CLOSED or unread - {Seat.ADJUDICATION}:
        return
    readings = consensus.counted_readings(item)
    diff = consensus.diff(_deciding(readings))
    if not diff:
        _record_verdict(item, diff.agreed, readings)
        if unread:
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


def _record_verdict(item: QueueItem, agreed: Annotation, everyone: list[Reading]) -> None:
    deciding = _deciding(everyone)
    oldest = min(deciding, key=attrgetter("version.number"))
    source = GoldSource.CONSENSUS if len(deciding) > 1 else GoldSource.READING
    verdict = {
        "report": item.report,
        "annotation": agreed,
        "source": GoldSource.ADJUDICATION if oldest.kind == Reading.Kind.ADJUDICATION else source,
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
        if connection.features.has_select_for_update:
            reports = Report.objects.filter(pk__in=chunk).order_by("pk")
            list(reports.select_for_update(no_key=True).values("pk"))
        merged = _merged(project, _verdicts_of(chunk).values())
        Gold.objects.filter(pk__in=set(chunk) - {gold.report_id for gold in merged}).delete()
        Gold.objects.bulk_create(
            merged,
            update_conflicts=True,
            unique_fields=["report"],
            update_fields=["annotation", "source", "readers", "version"],
        )


def foreseen(project: Project, latest: list[Verdict]) -> list[Gold]:
    """The gold that these unsaved verdicts would give, each as its report's last."""
    earlier = _verdicts_of([it.report_id for it in latest])
    return _merged(project, [[*earlier.get(it.report_id, ()), it] for it in latest])


def _verdicts_of(report_ids: list[int]) -> dict[int, list[Verdict]]:
    verdicts = consensus.in_order(Verdict.objects.filter(report__in=report_ids))
    return {pk: list(group) for pk, group in groupby(verdicts, attrgetter("report_id"))}


def _merged(project: Project, groups: Collection[list[Verdict]]) -> list[Gold]:
    read = [it for group in groups if len(group) > 1 for it in group if it.item_id]
    prefetch_related_objects(read, "item__readings")
    return [_merge(project, group) for group in groups]


def _merge(project: Project, verdicts: list[Verdict]) -> Gold:
    last, newest_first = verdicts[-1], verdicts[::-1]
    marking = next((it for it in newest_first if it.annotation.spans is not None), None)
    labelling = next((it for it in newest_first if it.annotation.labels or it.annotation.spans is None), last)
    keys = labelling.annotation.labels.keys()
    standing = [it for it in verdicts if it in (marking, labelling) or it.annotation.labels.keys() - keys]
    return Gold(
        report_id=last.report_id,
        project_id=project.pk,
        annotation=_combined(verdicts),
        # Reading one new label does not change where the rest came from.
        source=max(reversed(standing), key=lambda it: len(it.annotation.labels) + (it is marking)).source,
        readers=sorted({name for verdict in standing for name in verdict.readers}),
        version_id=last.version_id,
    )


def _combined(verdicts: list[Verdict]) -> Annotation:
    """It tells which values were asked for and are not in the report: to find one there is an error."""
    statements = list(map(_statement, verdicts)) if len(verdicts) > 1 else []
    said = combine(statements) if statements else _propagated(verdicts[0])
    unanswered = scheme_of(verdicts[-1].version_id).unanswered(said.labels)
    if unanswered and not statements:
        statements = [_statement(verdicts[0])]
    empty = frozenset[str]().union(*(it.annotation.left_empty for it in statements)) & unanswered
    return said if empty == said.left_empty else replace(said, left_empty=empty)


def _propagated(verdict: Verdict) -> Annotation:
    """Only an import's labels are stored as stated."""
    said, scheme = verdict.annotation, scheme_of(verdict.version_id)
    if verdict.item_id:
        return said
    labels = propagate(scheme, said.labels)
    return replace(said, labels=labels, findings=said.findings and agreeing(scheme, labels, said.findings))


def _statement(verdict: Verdict) -> Statement:
    scheme, agreed = scheme_of(verdict.version_id), verdict.annotation
    if verdict.item is None:
        return Statement(scheme, agreed, frozenset(scheme.by_key))
    deciding = _deciding(consensus.last_words_of(verdict.item.readings.all()))
    shared = consensus.diff(deciding).label_keys
    asked = frozenset(key for key in shared if key in (verdict.item.only_labels or [key]))
    empty = asked - agreed.labels.keys()
    # A reading through the API may leave out any label, which then is not assessed.
    left_empty = empty if all(scheme.by_key[key].default is None for key in empty) else frozenset()
    stated = _stated(scheme, agreed.labels, deciding)
    return Statement(scheme, replace(agreed, labels=stated, left_empty=left_empty), asked)


def _stated(scheme: Scheme, labels: Mapping[str, str], deciding: list[Reading]) -> Mapping[str, str]:
    """A verdict's labels, without those that its readers only implied."""
    stated: dict[str, str] = {}
    for reading in deciding:
        for key in reading.stated.keys() & labels.keys():
            if stated.get(key) != labels[key]:
                stated[key] = reading.stated[key]
    # Readers with different schemes may have reached the same labels by different links.
    return stated if labels.items() <= propagate(scheme, stated).items() else labels


def _deciding(readings: list[Reading]) -> list[Reading]:
    return [reading for reading in readings if reading.kind == Reading.Kind.ADJUDICATION] or readings


def rebuild_stale() -> None:
    """After an upgrade that changed how verdicts combine."""
    for project in Project.objects.filter(gold_is_stale=True):
        for chunk in pieces(list(project.gold.values_list("pk", flat=True))):
            with transaction.atomic():
                refresh(project, chunk)
        Project.objects.filter(pk=project.pk).update(gold_is_stale=False)
