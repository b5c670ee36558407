"""Agreement between readers on entities and their codes."""

import uuid
from dataclasses import dataclass

from django.db.models import QuerySet

from annotator.models import Project, QueueItem, Reading
from annotator.models.schemes import scheme_of
from annotator.selectors.quality import independence
from annotator.storage.chunks import chunks
from mlcore.annotation import Diff, Floats
from mlcore.evaluation import Overlap, SpanAgreement, count_shared_spans, measure_span_agreement


@dataclass(frozen=True)
class Row:
    title: str
    # One for each group.
    figures: list[Overlap]
    # Codes have no lenient figure.
    is_code: bool = False


@dataclass(frozen=True)
class Table:
    # Whether its readings were blind, and its number of reports.
    groups: list[tuple[bool, int]]
    rows: list[Row]


def compare(project: Project, items: QuerySet[QueueItem] | None = None) -> Table | None:
    """Blind and pre-filled readings apart, of all items or of these. None: no report had two readers."""
    version = project.version
    if not (types := version.scheme.span_types):
        return None
    readings = independence.shared(project).filter(annotation__has_key="spans")
    if items is not None:
        readings = readings.filter(item__in=items)
    # A report counts once: the first time that two readers marked it.
    first: dict[int, tuple[bool, tuple[int, ...]]] = {}
    for _, answers in independence.by_item(readings, "item__report", "blind"):
        ids, reports, blind = zip(*answers.values(), strict=True)
        if len(ids) > 1:
            first.setdefault(reports[0], (blind[0], ids))
    counts = _counted(version.pk, [ids for _, ids in first.values()])
    measured = {
        blind: measure_span_agreement(list(types), group)
        for blind in (True, False)
        if (group := [counts[ids] for is_blind, ids in first.values() if is_blind == blind])
    }
    titles = {key: kind.title for key, kind in types.items()}
    groups = [(blind, it.overall.reports) for blind, it in measured.items()]
    return Table(groups, _rows(titles, list(measured.values()))) if measured else None


def _counted(version_id: uuid.UUID, items: list[tuple[int, ...]]) -> dict[tuple[int, ...], Floats]:
    """The counts of each item, by the ids of its readings."""
    known, types = independence.memory(count_shared_spans, version_id), list(scheme_of(version_id).span_types)
    new = [ids for ids in items if ids not in known]
    rows = Reading.objects.values_list("pk", "annotation", "version")
    for chunk in chunks(new, 500):
        read = {pk: rest for pk, *rest in rows.filter(pk__in=[pk for ids in chunk for pk in ids])}
        for ids in chunk:
            marked, versions = zip(*(read[pk] for pk in ids), strict=True)
            asked = Diff(marked, [scheme_of(version) for version in versions]).span_types
            known[ids] = count_shared_spans(types, [it.spans or () for it in marked], asked)
    return known


def _rows(titles: dict[str, str], groups: list[SpanAgreement]) -> list[Row]:
    rows = [Row(title, [it.types[key] for it in groups]) for key, title in titles.items()]
    if len(rows) > 1:
        rows.insert(0, Row("All types", [it.overall for it in groups]))
    if any(it.codes.examples for it in groups):
        rows.append(Row("Codes of a report", [it.codes for it in groups], is_code=True))
        rows.append(Row("Codes of an entity that both marked", [it.links for it in groups], is_code=True))
    return rows
