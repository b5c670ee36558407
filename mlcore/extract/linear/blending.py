"""One probability for each span that the scorer guesses or the gazetteer matches.

It starts from the gazetteer's share, and learns how far to trust each from reports that neither had seen.
"""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from mlcore.annotation import Span
from mlcore.extract.logit import Features, log_odds
from mlcore.extract.merging import FAINT, Chances

# Until gold says otherwise, a guess that the gazetteer does not share loses this much of its log odds.
_CAUTION = 0.3
# A less likely span says nothing about those that it overlaps.
_TELLING = 0.1


class Match(NamedTuple):
    """What the gazetteer makes of a phrase, or of a span that the rules found."""

    span: Span
    share: float
    is_ruled: bool


class Candidate(NamedTuple):
    span: Span
    prior: float
    features: Features


def matches_of(weighed: Chances, ruled: Collection[Span]) -> list[Match]:
    return [Match(span, share, span in ruled) for span, share in weighed.items()]


def candidates(sentence: str, matches: Sequence[Match], guessed: Chances) -> list[Candidate]:
    matched = {match.span: match for match in matches}
    spans = sorted(matched.keys() | guessed.keys(), key=lambda it: (it.ranges[0][0], -it.ranges[-1][1], it))
    found = [_alone(sentence, span, matched.get(span), guessed.get(span, FAINT / 2)) for span in spans]
    kinds = ["known" if span in matched else "new" for span in spans]
    support = [max(guessed.get(span, 0), matched[span].share if span in matched else 0) for span in spans]
    for own, other, how in _overlaps(spans):
        if support[other] >= _TELLING:
            features, label, other_label = found[own].features, spans[own].label, spans[other].label
            for name, value in (
                (f"{kinds[own]} {how} {label == other_label}", support[other]),
                (f"{how} {label} {other_label}", 0.6 * support[other]),
            ):
                features[name] = max(features.get(name, 0), value)
    return found


def _alone(sentence: str, span: Span, match: Match | None, chance: float) -> Candidate:
    kind = "new" if match is None else "rule" if match.is_ruled else "known"
    kind += " in pieces" * (len(span.ranges) > 1)
    guess, spaces = log_odds(chance), min(span.words(sentence).count(" "), 2)
    features = {
        kind: 0.7,
        f"{kind} {span.label}": 0.4,
        f"{kind} with {spaces}": 0.4,
        f"{kind} guess": 0.2 * (guess + 1),
        f"{kind} guess with {spaces}": 0.05 * (guess + 1),
        f"{kind} guess {span.label}": 0.05 * (guess + 1),
    }
    if match is None:
        return Candidate(span, guess - _CAUTION, features)
    prior = log_odds(match.share)
    return Candidate(span, prior, features | {f"{kind} share": 0.2 * prior, f"{kind} {match.share:.1f}": 0.3})


def _overlaps(spans: Sequence[Span]) -> Iterator[tuple[int, int, str]]:
    """Each two that share words, both ways round, and how they lie. Outer spans come first in `spans`."""
    extents = [span.extent for span in spans]
    for outer, (start, end) in enumerate(extents):
        for inner in range(outer + 1, len(extents)):
            first, last = extents[inner]
            if first >= end:
                break
            if (first, last) == (start, end):
                yield from ((outer, inner, "same"), (inner, outer, "same"))
                continue
            how = (
                "start" if first == start else "across" if last > end else "end" if last == end else "middle"
            )
            yield from ((outer, inner, f"outer {how}"), (inner, outer, f"inner {how}"))
