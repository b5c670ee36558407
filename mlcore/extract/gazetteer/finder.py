"""Which matches are entities, judged by how often readers marked each where it stood in gold."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from mlcore.annotation import Span
from mlcore.extract.gazetteer.matching import PhraseMatcher, PhraseTokens, lies_inside, without_stray_marks
from mlcore.records import Record

# Where a phrase comes from.
GOLD, NAME, RULE = "gold", "name", "rule"
# A match is suggested from this share on. Under a half, since deleting is quicker than marking.
LIKELY = 0.4
# The share of matches taken to be entities until gold says more. It counts as one match.
_AT_FIRST = {GOLD: 0.5, NAME: 0.6, RULE: 0.9}
# The same for a match inside an entity, such as "effusion" in "pleural effusion".
_AT_FIRST_INSIDE = {GOLD: 0.3, NAME: 0.1, RULE: 0.3}
# So many phrases must go unmarked before their source's unseen ones are doubted too.
_PATIENCE = 10
_STRETCH = 100

# Gives the spans that the rules find in a text.
Ruled = Callable[[str], Iterable[Span]]


class PhraseUse(NamedTuple):
    """A phrase as one type of entity, on its own or inside a longer entity."""

    source: str
    label: str
    pattern: str
    inside: bool


class MatchCount(NamedTuple):
    marked: int = 0
    seen: int = 0


@dataclass(frozen=True)
class Finder:
    tokens: PhraseTokens
    # The patterns of each type, each with its source.
    patterns: Mapping[str, Mapping[str, str]]
    tallies: Mapping[PhraseUse, MatchCount]

    def weigh(self, text: str, ruled: Iterable[Span] = ()) -> dict[Span, float]:
        """Every match, and every span of the rules, with the probability that a reader would mark it."""
        weighed: dict[Span, float] = {}
        likely = _Entities()
        matches = self._matches(text, ruled)
        for span in sorted(matches, key=_length, reverse=True):
            source, pattern = matches[span]
            use = PhraseUse(source, span.label, pattern, likely.surround(span, source))
            marked, seen = self.tallies.get(use, MatchCount())
            weighed[span] = (marked + self._expected(use)) / (seen + 1)
            if weighed[span] >= LIKELY:
                likely.add(span)
        return weighed

    def count(self, gold: Sequence[Record], ruled: Ruled) -> dict[PhraseUse, MatchCount]:
        tallies: dict[PhraseUse, MatchCount] = defaultdict(MatchCount)
        for record in gold:
            spans = record.spans or ()
            wanted = {(span.label, without_stray_marks(record.text, span.ranges)) for span in spans}
            matches = self._matches(record.text, ruled(record.text))
            right = {
                span
                for span in matches
                if (span.label, without_stray_marks(record.text, span.ranges)) in wanted
            }
            outer = _Entities(right)
            for span, (source, pattern) in matches.items():
                if not record.was_read_for(span.label):
                    continue
                use = PhraseUse(source, span.label, pattern, outer.surround(span, source))
                tallies[use] = MatchCount(tallies[use].marked + (span in right), tallies[use].seen + 1)
        return dict(tallies)

    def _matches(self, text: str, ruled: Iterable[Span]) -> dict[Span, tuple[str, str]]:
        matches = {
            Span(ranges, label): (patterns[pattern], pattern)
            for pattern, ranges in self._matcher.find(text)
            for label, patterns in self.patterns.items()
            if pattern in patterns
        }
        return matches | {span: (RULE, self.tokens.pattern(text, span.ranges)) for span in ruled}

    def _expected(self, use: PhraseUse) -> float:
        at_first = (_AT_FIRST_INSIDE if use.inside else _AT_FIRST)[use.source]
        # A gold phrase is known because it was marked, so its fellows' shares would flatter it.
        if use.source == GOLD:
            return at_first
        shares, phrases = self._by_source.get((use.source, use.label, use.inside), (0, 0))
        return (shares + _PATIENCE * at_first) / (phrases + _PATIENCE)

    @cached_property
    def _by_source(self) -> dict[tuple[str, str, bool], tuple[float, int]]:
        shares = defaultdict(list)
        for use, tally in self.tallies.items():
            shares[use.source, use.label, use.inside].append(tally.marked / tally.seen)
        return {kind: (sum(each), len(each)) for kind, each in shares.items()}

    @cached_property
    def _matcher(self) -> PhraseMatcher:
        return PhraseMatcher((pattern for each in self.patterns.values() for pattern in each), self.tokens)


def _length(span: Span) -> int:
    return sum(end - start for start, end in span.ranges)


class _Entities:
    """Spans filed by the stretches of text that they reach, so that a long report is not searched whole."""

    def __init__(self, spans: Iterable[Span] = ()) -> None:
        self._by_stretch: dict[int, list[Span]] = defaultdict(list)
        for span in spans:
            self.add(span)

    def add(self, span: Span) -> None:
        start, end = span.extent
        for stretch in range(start // _STRETCH, end // _STRETCH + 1):
            self._by_stretch[stretch].append(span)

    def surround(self, span: Span, source: str) -> bool:
        """A rule's span gives way only to its own type: a scheme may ask for a size inside a finding."""
        return any(
            lies_inside(span.ranges, other.ranges)
            for other in self._by_stretch[span.extent[0] // _STRETCH]
            if source != RULE or other.label == span.label
        )
