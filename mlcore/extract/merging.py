"""One set of spans from the gazetteer's and the tagger's, and how unsure and how far apart they are."""

import heapq
from collections.abc import Iterable, Mapping

from mlcore.annotation import Span
from mlcore.extract.gazetteer.finder import LIKELY

# Doubt is the mean of this many of a text's closest calls, so that length alone does not raise it.
_CLOSEST_CALLS = 3
# A phrase that the tagger passed over stays if readers marked it this often.
_SURE_ALONE = 0.7
# A span of the tagger goes if readers passed over its words this regularly.
_SELDOM = 0.15


def likely(weighed: Mapping[Span, float]) -> dict[Span, float]:
    return {span: share for span, share in weighed.items() if share >= LIKELY}


def merged(weighed: Mapping[Span, float], tagged: Mapping[Span, float]) -> dict[Span, float]:
    kept = {span: chance for span, chance in tagged.items() if weighed.get(span, 1) >= _SELDOM}
    return {span: share for span, share in weighed.items() if share >= _SURE_ALONE} | kept


def closest_calls(doubts: Iterable[float]) -> float:
    return sum(heapq.nlargest(_CLOSEST_CALLS, doubts)) / _CLOSEST_CALLS


def doubt(weighed: Mapping[Span, float]) -> float:
    return closest_calls(1 - abs(2 * share - 1) for share in weighed.values())


def disagreement(first: Iterable[Span], second: Iterable[Span]) -> float:
    """The share of the spans that only one has. One more is counted, so that a lone span weighs less."""
    ours, theirs = set(first), set(second)
    return len(ours ^ theirs) / (len(ours | theirs) + 1)
