"""One set of spans from the gazetteer's and the taggers', and how unsure and how far apart they are."""

import functools
import heapq
from collections.abc import Container, Iterable, Mapping

from mlcore.annotation import Span
from mlcore.extract.gazetteer.finder import LIKELY
from mlcore.extract.passages import Mark

# The probability of each span.
Chances = dict[Span, float]

# From this probability on, for or against, a call needs no reader.
_CONFIDENT = 0.9
# A weaker guess is not kept.
FAINT = 0.02
# Doubt is the mean of this many of a text's closest calls, so that length alone does not raise it.
_CLOSEST_CALLS = 3
# A phrase that the tagger passed over stays if readers marked it this often.
_SURE_ALONE = 0.7
# A span of the tagger goes if readers passed over its words this regularly.
_SELDOM = 0.15


def likely(weighed: Mapping[Span, float]) -> Chances:
    return {span: share for span, share in weighed.items() if share >= LIKELY}


def unrefuted(weighed: Mapping[Span, float], tagged: Mapping[Span, float]) -> Chances:
    return {span: chance for span, chance in tagged.items() if weighed.get(span, 1) >= _SELDOM}


def merged(weighed: Mapping[Span, float], tagged: Mapping[Span, float]) -> Chances:
    """For a model that has a neural tagger and no linear one."""
    return {span: share for span, share in weighed.items() if share >= _SURE_ALONE} | unrefuted(
        weighed, tagged
    )


def averaged(one: Chances, other: Chances) -> Chances:
    return {span: (one.get(span, 0) + other.get(span, 0)) / 2 for span in one | other}


def without_rivals(chances: Chances, least: float) -> set[Span]:
    """The spans to suggest. One that is less likely than not gives way to a likelier guess at its entity."""
    kept = {span for span, chance in chances.items() if chance > 0.5}
    close = [span for span, chance in chances.items() if least <= chance <= 0.5]
    for span in sorted(close, key=lambda it: (-chances[it], it)):
        if not any(are_rivals(span, other) for other in kept):
            kept.add(span)
    return kept


def without_nested(ranked: Iterable[Span], types: Container[str]) -> set[Span]:
    """Of the spans of one of these types that share words, only the first stays."""
    kept: set[Span] = set()
    for span in ranked:
        if not (span.label in types and any(share_words(span, other) for other in kept)):
            kept.add(span)
    return kept


def share_words(one: Span, other: Span) -> bool:
    """Whether they are of one type, and overlap."""
    return one.label == other.label and any(a < d and c < b for a, b in one.ranges for c, d in other.ranges)


def are_rivals(one: Span | Mark, other: Span | Mark) -> bool:
    """Two guesses at one entity: the same words under another type, or bounds that cross."""
    (start, end), (other_start, other_end) = sorted([one.extent, other.extent])
    return (start, end) == (other_start, other_end) or (
        one.label == other.label and start < other_start < end < other_end
    )


def closest_calls(doubts: Iterable[float]) -> float:
    return sum(heapq.nlargest(_CLOSEST_CALLS, doubts)) / _CLOSEST_CALLS


def doubt(chances: Iterable[float]) -> float:
    return closest_calls([1 - abs(2 * chance - 1) for chance in chances])


def are_confident(chances: Iterable[float]) -> bool:
    return all(max(chance, 1 - chance) >= _CONFIDENT for chance in chances)


def any_doubt(*doubts: float) -> float:
    """Each raises the whole, so that doubtful links count in a report of doubtful entities too."""
    return functools.reduce(lambda whole, part: whole + part - whole * part, doubts)


def disagreement(first: Iterable[Span], second: Iterable[Span]) -> float:
    """The share of the spans that only one has. One more is counted, so that a lone span weighs less."""
    ours, theirs = set(first), set(second)
    return len(ours ^ theirs) / (len(ours | theirs) + 1)
