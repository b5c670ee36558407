"""Agreement between readers: label by label, and on entities, their codes and their relations."""

import uuid
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
from django.db.models import QuerySet
from numpy.typing import NDArray

from annotator.models import Project, QueueItem, Reading
from annotator.models.schemes import scheme_of
from annotator.selectors.quality import independence
from annotator.storage.bulk import chunks
from mlcore.annotation import NOT_ASSESSED, Annotation, Diff, Floats
from mlcore.evaluation import (
    Agreement,
    Overlap,
    SpanAgreement,
    count_shared_links,
    count_shared_spans,
    measure_agreement,
    measure_link_agreement,
    measure_span_agreement,
)
from mlcore.scheme import PRESENT, Label, Scheme


@dataclass(frozen=True)
class Comparison:
    """The answers of the items that had two readers or more."""

    labels: Sequence[Label]
    # By item, reader and label: the place of the answer among the label's states, or NOT_ASSESSED.
    answers: NDArray[np.int16]
    # By item.
    blind: NDArray[np.bool_]

    def count(self, blind: bool) -> int:
        return int((self.blind == blind).sum())

    def measure(self, blind: bool, presence: bool = False) -> list[Agreement]:
        """Each label's agreement in the blind or the pre-filled readings. `presence`: present or not."""
        figures = []
        by_label = np.moveaxis(self.answers[self.blind == blind], 2, 0)
        for label, answers in zip(self.labels, by_label, strict=True):
            if presence and label.HAS_PRESENCE:
                answers = np.where(answers == NOT_ASSESSED, answers, answers == label.states.index(PRESENT))
            figures.append(measure_agreement(answers, label.ordered))
        return figures


def compare(project: Project) -> Comparison:
    version, readings = project.version, independence.shared(project)
    scheme = version.scheme.classified
    items = [item for _, item in independence.by_item(readings, "item__report", "blind") if len(item) > 1]
    readers: dict[int, int] = {}
    cells = [
        (row, readers.setdefault(reader, len(readers)), reading[0])
        for row, item in enumerate(items)
        for reader, reading in item.items()
    ]
    answers = np.full((len(items), len(readers), len(scheme.tree)), NOT_ASSESSED, np.int16)
    if cells:
        rows, columns, ids = np.array(cells).T
        known, encode = independence.memory(_encoder, version.pk), _encoder(scheme)
        answers[rows, columns] = independence.digested(known, encode, ids.tolist(), "annotation")
    about = [next(iter(item.values())) for item in items]
    _forget_rereads(answers, [report for _, report, _ in about])
    kept = (answers != NOT_ASSESSED).any(axis=(1, 2))
    blind = np.array([blind for _, _, blind in about], bool)
    return Comparison(scheme.tree, answers[kept], blind[kept])


def _encoder(scheme: Scheme) -> Callable[[Annotation], NDArray[np.int16]]:
    """A label that a reading was not asked for, or a state that the scheme has dropped, is missing."""
    codes = [(label.key, dict(zip(label.states, count()))) for label in scheme.tree]
    return lambda it: np.array(
        [code.get(it.labels.get(key, ""), NOT_ASSESSED) for key, code in codes], np.int16
    )


def _forget_rereads(answers: NDArray[np.int16], reports: list[int]) -> None:
    """A report counts once for a label: the first time that two readers answered it."""
    earlier = defaultdict[int, list[int]](list)
    for row, report in enumerate(reports):
        for other in earlier[report]:
            answers[row][:, (answers[other] != NOT_ASSESSED).sum(axis=0) > 1] = NOT_ASSESSED
        earlier[report].append(row)


@dataclass(frozen=True)
class OverlapRow:
    title: str
    # One for each group.
    figures: list[Overlap]
    # Codes, states and relations have no lenient figure.
    is_exact: bool = False


@dataclass(frozen=True)
class OverlapTable:
    # Whether its readings were blind, and its number of reports.
    groups: list[tuple[bool, int]]
    rows: list[OverlapRow]


def compare_entities(project: Project, items: QuerySet[QueueItem] | None = None) -> OverlapTable | None:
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
    counts = _shared_spans(version.pk, [ids for _, ids in first.values()])
    groups = {
        blind: group
        for blind in (True, False)
        if (group := [counts[ids] for is_blind, ids in first.values() if is_blind == blind])
    }
    if not groups:
        return None
    measured = [measure_span_agreement(list(types), [it for it, _ in group]) for group in groups.values()]
    linked = [measure_link_agreement([it for _, it in group]) for group in groups.values()]
    titles = {key: kind.title for key, kind in types.items()}
    sizes = [(blind, it.overall.reports) for blind, it in zip(groups, measured, strict=True)]
    return OverlapTable(sizes, _overlap_rows(titles, measured) + _link_rows(version.scheme, linked))


def _link_rows(scheme: Scheme, groups: list[list[Overlap]]) -> list[OverlapRow]:
    titles = [*(f"{it.title} (relation)" for it in scheme.relations), "State of an entity that all marked"]
    *relations, states = (
        OverlapRow(title, cells, True) for title, *cells in zip(titles, *groups, strict=True)
    )
    return [*relations, states] if any(it.examples for it in states.figures) else relations


def _shared_spans(
    version_id: uuid.UUID, items: list[tuple[int, ...]]
) -> dict[tuple[int, ...], tuple[Floats, Floats]]:
    """Each item's counts of entities and of links, by the ids of its readings."""
    known, scheme = independence.memory(count_shared_spans, version_id), scheme_of(version_id)
    new = [ids for ids in items if ids not in known]
    rows = Reading.objects.values_list("pk", "annotation", "version")
    for chunk in chunks(new, 500):
        read = {pk: rest for pk, *rest in rows.filter(pk__in=[pk for ids in chunk for pk in ids])}
        for ids in chunk:
            marked, versions = zip(*(read[pk] for pk in ids), strict=True)
            diff, spans = Diff(marked, list(map(scheme_of, versions))), [it.spans or () for it in marked]
            known[ids] = (
                count_shared_spans(list(scheme.span_types), spans, diff.span_types),
                count_shared_links(list(scheme.relation_types), marked, diff.relation_types),
            )
    return known


def _overlap_rows(titles: dict[str, str], groups: list[SpanAgreement]) -> list[OverlapRow]:
    rows = [OverlapRow(title, [it.types[key] for it in groups]) for key, title in titles.items()]
    if len(rows) > 1:
        rows.insert(0, OverlapRow("All types", [it.overall for it in groups]))
    if any(it.codes.examples for it in groups):
        rows.append(OverlapRow("Codes of a report", [it.codes for it in groups], is_exact=True))
        rows.append(
            OverlapRow("Codes of an entity that both marked", [it.links for it in groups], is_exact=True)
        )
    return rows
