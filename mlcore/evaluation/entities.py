"""Counts of entities, states, codes and relations that were found against those in the gold."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from mlcore.annotation import Relation, Span
from mlcore.evaluation.counts import Counts
from mlcore.records import Record
from mlcore.text import Ranges

if TYPE_CHECKING:
    from mlcore.extract.model import SpanModel


def entity_counts(
    gold: Sequence[Sequence[Span]], found: Sequence[Sequence[Span]], lenient: bool = False
) -> dict[str, Counts]:
    """By type, over reports. Codes play no part, so the same words with two codes are one entity."""
    totals: dict[str, Counts] = defaultdict(Counts)
    for true, said in zip(gold, found, strict=True):
        for label, exact, partial in compare_entities(true, said):
            totals[label] += partial if lenient else exact
    return dict(sorted(totals.items()))


def relation_counts(
    gold: Sequence[Iterable[Relation] | None],
    found: Sequence[Iterable[Relation]],
    among: Sequence[Iterable[Span]] | None = None,
) -> dict[str, Counts]:
    """By type, over reports. A link is right if its type and both its ends are.

    A report whose gold is None is left out. With `among`, only links between each report's given spans count.
    """
    totals: dict[str, Counts] = defaultdict(Counts)
    for at, (true, said) in enumerate(zip(gold, found, strict=True)):
        if true is None:
            continue
        wanted, given = set(true), set(said)
        if among is not None:
            ends = {span.mention for span in among[at]}
            wanted, given = ({it for it in own if {it.source, it.target} <= ends} for own in (wanted, given))
        for label, counts in _tallied(*([it.label for it in own] for own in (wanted, given, wanted & given))):
            totals[label] += counts
    return dict(sorted(totals.items()))


def shared_mentions(gold: Iterable[Span], found: Iterable[Span]) -> set[Span]:
    """The entities that both have exactly."""
    return {span.mention for span in gold} & {span.mention for span in found}


def compare_states(gold: Iterable[Span], found: Iterable[Span]) -> dict[str, Counts]:
    """By state, among the entities that both have exactly and to which both give one."""
    true, said = ({(it.label, it.ranges): it.state for it in spans if it.state} for spans in (gold, found))
    pairs = [(true[key], said[key]) for key in true.keys() & said.keys()]
    return dict(_tallied([a for a, _ in pairs], [b for _, b in pairs], [a for a, b in pairs if a == b]))


def _tallied(gold: list[str], found: list[str], correct: list[str]) -> Iterator[tuple[str, Counts]]:
    true, said, hits = map(Counter, (gold, found, correct))
    return ((key, Counts(true[key], said[key], hits[key])) for key in {*true, *said})


def compare_entities(gold: Iterable[Span], found: Iterable[Span]) -> Iterator[tuple[str, Counts, Counts]]:
    """Each type in one report, with its exact and its lenient counts."""
    true, said = _by_type(gold), _by_type(found)
    for label in true.keys() | said.keys():
        wanted, given = true[label], said[label]
        exact = len(wanted & given)
        # Jaccard distance is a metric, so pairing the equal ones first never lowers the best total.
        partial = _best_overlap(wanted - given, given - wanted)
        yield label, Counts(len(wanted), len(given), exact), Counts(len(wanted), len(given), exact + partial)


def compare_codes(gold: Iterable[Span], found: Iterable[Span]) -> Counts:
    """A report's distinct codes, wherever in it they stand."""
    true, said = ({span.code.casefold() for span in spans if span.code} for spans in (gold, found))
    return Counts(len(true), len(said), len(true & said))


def compare_links(gold: Sequence[Span], found: Sequence[Span]) -> Counts:
    """The codes of the entities that both hold exactly."""
    shared = {(span.label, span.ranges) for span in gold} & {(span.label, span.ranges) for span in found}
    true, said = (
        {
            (it.label, it.ranges, it.code.casefold())
            for it in spans
            if it.code and (it.label, it.ranges) in shared
        }
        for spans in (gold, found)
    )
    return Counts(len(true), len(said), len(true & said))


def rank_of(code: str, candidates: Iterable[str]) -> int | None:
    """The code's place among the candidates, from 1."""
    ranked = list(dict.fromkeys(candidate.casefold() for candidate in candidates))
    return ranked.index(code.casefold()) + 1 if code.casefold() in ranked else None


def link_ranks(model: "SpanModel", gold: Iterable[Record]) -> list[int | None]:
    """The rank that the model gives the code of each coded mention, in the types with a terminology."""
    linked = {kind.key for kind in model.scheme.spans if kind.codes}
    ranks: list[int | None] = []
    for record in gold:
        if coded := [it for it in record.spans or () if it.code and it.label in linked]:
            ranks += map(rank_of, (span.code for span in coded), model.rank(record.text, coded))
    return ranks


def _by_type(spans: Iterable[Span]) -> dict[str, set[Ranges]]:
    by_type = defaultdict(set)
    for span in spans:
        by_type[span.label].add(span.ranges)
    return by_type


def _best_overlap(gold: set[Ranges], found: set[Ranges]) -> float:
    """The greatest sum of Jaccard indexes over one-to-one pairs."""
    pairs = {
        (true, said): share
        for true in gold
        for said in found
        if true[0][0] < said[-1][1] and said[0][0] < true[-1][1] and (share := jaccard(true, said))
    }
    rows, columns = sorted({true for true, _ in pairs}), sorted({said for _, said in pairs})
    if len(rows) == len(columns) == len(pairs):
        return math.fsum(pairs.values())
    # Imported late, since every command imports this package and few compare entities.
    from scipy.optimize import linear_sum_assignment

    shares = np.array([[pairs.get((true, said), 0) for said in columns] for true in rows])
    return float(shares[linear_sum_assignment(shares, maximize=True)].sum())


def jaccard(first: Ranges, second: Ranges) -> float:
    """The characters that both hold, as a share of those that either does."""
    both = sum(max(0, min(a[1], b[1]) - max(a[0], b[0])) for a in first for b in second)
    return both / (sum(end - start for start, end in (*first, *second)) - both)
