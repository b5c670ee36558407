"""Agreement on entities and relations: F1 between each two readers of a report, pooled.

Kappa needs a count of the cases that neither marked, and a text has no such number of stretches.
"""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Sequence, Set
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from mlcore.annotation import Annotation, Floats
from mlcore.evaluation.agreement import FEWEST_REPORTS
from mlcore.evaluation.counts import Counts, StateCounts, resample
from mlcore.evaluation.entity_scores import (
    CODES,
    EXACT,
    LENIENT,
    LINKS,
    Spans,
    cell_count,
    count_found_entities,
    type_cell,
)
from mlcore.evaluation.intervals import FEWEST_EXAMPLES, Estimate, figures

# A cell's columns, after the three of `count_found_entities`.
_REPORTS, _EXAMPLES, _DIFFERING = 3, 4, 5


@dataclass(frozen=True)
class Overlap:
    """How far readers agree on one type of entity, on all, or on codes."""

    reports: int
    # What anybody gave, and those of them that somebody did not.
    examples: int
    differing: int
    # None: too few reports or examples.
    exact: Estimate | None
    # Also None for codes.
    lenient: Estimate | None = None


@dataclass(frozen=True)
class SpanAgreement:
    """Every figure on the readers' agreement about entities."""

    overall: Overlap
    types: dict[str, Overlap]
    # Each report's distinct codes, and the codes of the entities that both readers marked.
    codes: Overlap
    links: Overlap


def count_shared_spans(types: Sequence[str], readings: Sequence[Spans], asked: Collection[str]) -> Floats:
    """One report's counts over each pair of its readers, for the types that they were all asked."""
    kept = {key for key in types if key in asked}
    readings = [[span for span in spans if span.label in kept] for spans in readings]
    cells = np.zeros((cell_count(types), 6))
    cells[:, :_REPORTS] = sum(count_found_entities(types, *pair) for pair in combinations(readings, 2))
    marks = [{(span.label, span.ranges) for span in spans} for spans in readings]
    shared = {mark for first, second in combinations(marks, 2) for mark in first & second}
    cells[EXACT, _REPORTS:] = _votes(marks)
    for key in kept:
        own = [{mark for mark in marked if mark[0] == key} for marked in marks]
        cells[type_cell(types.index(key)), _REPORTS:] = _votes(own)
    codes = [{((it.label, it.ranges), it.code.casefold()) for it in spans if it.code} for spans in readings]
    cells[CODES, _REPORTS:] = _votes([{code for _, code in given} for given in codes])
    links = Counter(link for given in codes for link in given if link[0] in shared)
    differing = sum(count < sum(mark in marked for marked in marks) for (mark, _), count in links.items())
    cells[LINKS, _REPORTS:] = 1, len(links), differing
    return cells


def _votes(given: Sequence[Iterable[Hashable]]) -> tuple[int, int, int]:
    votes = Counter(one for answers in given for one in answers)
    return 1, len(votes), sum(count < len(given) for count in votes.values())


def measure_span_agreement(types: Sequence[str], reports: Sequence[Floats]) -> SpanAgreement:
    """From what `count_shared_spans` gives for each report."""
    counts = np.array(reports).reshape(-1, cell_count(types), 6)
    totals = counts[..., _REPORTS:].sum(axis=0).astype(int)
    # A lenient cell rests on the examples of the exact one before it.
    totals[LENIENT::2] = totals[EXACT::2]
    f1 = _f1(counts, _examples(totals))

    def overlap(cell: int) -> Overlap:
        read, given, differing = totals[cell].tolist()
        return Overlap(read, given, differing, f1[cell], f1[cell + 1] if cell >= EXACT else None)

    by_type = {key: overlap(type_cell(place)) for place, key in enumerate(types)}
    return SpanAgreement(overlap(EXACT), by_type, overlap(CODES), overlap(LINKS))


def count_shared_links(
    types: Sequence[str], readings: Sequence[Annotation], asked: Collection[str]
) -> Floats:
    """One report's counts: a cell for each type of relation, then one for the states of shared entities."""
    cells = np.zeros((len(types) + 1, 6))
    for place, key in enumerate(types):
        if key in asked:
            cells[place] = _shared(
                [{it for it in said.relations or () if it.label == key} for said in readings]
            )
    stated = [{it.mention: it.state for it in said.spans or () if it.state} for said in readings]
    if common := set.intersection(*map(set, stated)):
        cells[-1] = _shared([{(mention, own[mention]) for mention in common} for own in stated])
        cells[-1, _EXAMPLES:] = len(common), sum(len({own[it] for own in stated}) > 1 for it in common)
    return cells


def _shared(given: Sequence[Set[Hashable]]) -> list[int]:
    pairs = [(len(first), len(second), len(first & second)) for first, second in combinations(given, 2)]
    return [*np.sum(pairs, axis=0).tolist(), *_votes(given)]


def measure_link_agreement(reports: Sequence[Floats]) -> list[Overlap]:
    """For each cell of what `count_shared_links` gives for each report."""
    counts = np.array(reports)
    totals = counts[..., _REPORTS:].sum(axis=0).astype(int)
    f1 = _f1(counts, _examples(totals))
    return [
        Overlap(read, given, differing, it)
        for (read, given, differing), it in zip(totals.tolist(), f1, strict=True)
    ]


def _examples(totals: Floats) -> Floats:
    """None for a cell that has too few for a figure."""
    return np.where((totals[:, :2] >= [FEWEST_REPORTS, FEWEST_EXAMPLES]).all(axis=1), totals[:, 1], 0)


def pooled_entity_f1(reports: Collection[Counts]) -> Estimate | None:
    """F1 over these reports. Too few: under five of them hold an entity."""
    counts = np.array([report.numbers for report in reports], dtype=float).reshape(-1, 1, 3)
    return _f1(counts, counts.any(axis=2).sum(axis=0))[0]


def _f1(counts: Floats, examples: Floats) -> list[Estimate | None]:
    drawn = resample(StateCounts(counts[..., 0], counts[None, ..., 1], counts[None, ..., 2]))
    return [figure.model for figure in figures(drawn.voters, drawn.f1, examples, is_f1=True)]
