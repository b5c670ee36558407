"""Relations before any gold: each entity's nearest allowed partner in its phrase, or else in its sentence."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence

from mlcore.annotation import Relation, Span
from mlcore.rules.cues import ENDS
from mlcore.rules.entities import CuedSentence, meanings_of
from mlcore.rules.matcher import Matcher
from mlcore.rules.terms import longest_matches, without_exceptions
from mlcore.scheme import RelationType, Scheme
from mlcore.text import Range, language
from mlcore.text.sections import Outliner

_PHRASE_ENDS = ENDS | {"with", ",", "and", "or"}
# A describing word reaches over commas, but never past one of these.
_CLAUSE_ENDS = ENDS | {"with", "negation before"}
# How many possible partners to each side are looked at. It keeps a report with no full stops linear.
_REACH = 20
_NEXT_WORD = re.compile(r"[ -]\w")

Pair = tuple[Span, Span]


class RelationRules:
    """A type without terms links every entity that may start it. One with terms links only where they stand.

    A term between two entities links those. A term that is an entity itself, such as "small", starts that
    link and takes part in no other.
    """

    def __init__(self, scheme: Scheme) -> None:
        self._types, self._language = scheme.relations, language(scheme.language)
        self._outliner = Outliner(self._language)
        self._matcher = Matcher(meanings_of(scheme.relations), self._language, inflect=True)

    def link(self, text: str, spans: Iterable[Span]) -> tuple[Relation, ...]:
        """What the rules suggest between these spans, sorted."""
        mentions = sorted({span.mention for span in spans})
        if len(mentions) < 2 or not self._types:
            return ()
        starts = [span.extent[0] for span in mentions]
        relations: list[Relation] = []
        for start, end, _ in self._outliner.outline(text):
            here = mentions[bisect_left(starts, start) : bisect_left(starts, end)]
            if len(here) > 1:
                relations += self._within(here, text, start, CuedSentence(text[start:end], self._language))
        return tuple(sorted(set(relations)))

    def _within(self, spans: Sequence[Span], text: str, at: int, cued: CuedSentence) -> Iterator[Relation]:
        cues = self._cues(cued, at)
        sentence = _Sentence(text, at, cued, spans, {cue for found in cues.values() for cue in found})
        for kind in self._types:
            pairs = sentence.signalled(kind, cues[kind.key]) if kind.terms else sentence.paired(kind)
            yield from (Relation(source, target, kind.key) for source, target in pairs)

    def _cues(self, cued: CuedSentence, at: int) -> dict[str, list[Range]]:
        cues: dict[str, list[Range]] = {kind.key: [] for kind in self._types if kind.terms}
        if cues:
            matches = without_exceptions(self._matcher.find_all(cued.words))
            for meaning, positions in longest_matches(
                [it for it in matches if it[0].kind == "term"], labels_compete=False
            ):
                ranges = list(cued.ranges(positions))
                cues[meaning.label].append((at + ranges[0][0], at + ranges[-1][1]))
        return cues


class _Sentence:
    """Offsets count in the report, in which the sentence starts `at`."""

    def __init__(
        self, text: str, at: int, cued: CuedSentence, spans: Sequence[Span], cues: set[Range]
    ) -> None:
        self._text, self._spans = text, spans
        self._plain = [it for it in spans if it.extent not in cues]
        self._phrases, self._clauses = (
            [at + start for start in cued.starts_of(roles)] for roles in (_PHRASE_ENDS, _CLAUSE_ENDS)
        )

    def paired(self, kind: RelationType) -> Iterable[Pair]:
        sources, targets = self._of(kind.sources), self._of(kind.targets)
        # In "pneumothorax or pleural effusion", the pleura is the effusion's alone.
        starts = {it.extent[0] for it in sources}
        taken = {it for it in targets if it.extent[1] + 1 in starts and self._text[it.extent[1]].isspace()}
        pairs: dict[Pair, None] = {}
        for source in sources:
            near = [it for it in _around(source.extent, targets) if it != source]
            own = _beside(source.extent, near, self._phrases)
            target = _nearest(source.extent, own or [it for it in near if it not in taken])
            if target and (target, source) not in pairs:
                pairs[source, target] = None
        return pairs

    def signalled(self, kind: RelationType, cues: list[Range]) -> Iterator[Pair]:
        sources, targets, named = self._of(kind.sources), self._of(kind.targets), set(cues)
        for source in (it for it in self._spans if it.extent in named and it.label in kind.sources):
            near = _around(source.extent, targets)
            # In "small pleural effusion", the size is the effusion's and not the pleura's.
            fitting = [it for it in near if it.label == source.label or source.label not in kind.targets]
            if target := self._described(source.extent, fitting):
                yield source, target
        for cue in named - {it.extent for it in self._spans}:
            before = _nearest(cue, [it for it in _around(cue, sources) if it.extent[1] <= cue[0]])
            after = _nearest(cue, _after(cue, _around(cue, targets)))
            if before and after:
                yield before, after

    def _described(self, word: Range, spans: list[Span]) -> Span | None:
        in_clause = _beside(word, spans, self._clauses)
        if own := _beside(word, in_clause, self._phrases):
            return _nearest(word, _after(word, own) or own)
        # What it describes is not marked, unless its phrase ends with it: "old, healed fracture".
        if word[1] + 1 not in self._phrases and _NEXT_WORD.match(self._text, word[1]):
            return None
        return _nearest(word, _after(word, in_clause) or [it for it in spans if it.extent[1] <= word[0]])

    def _of(self, types: Sequence[str]) -> list[Span]:
        return [it for it in self._plain if it.label in types]


def _around(place: Range, spans: Sequence[Span]) -> Sequence[Span]:
    at = bisect_left(spans, place[0], key=lambda it: it.extent[0])
    return spans[max(0, at - _REACH) : at + _REACH]


def _beside(place: Range, spans: Iterable[Span], ends: list[int]) -> list[Span]:
    """Those that none of `ends` parts from it."""
    part = bisect_right(ends, place[0])
    return [it for it in spans if bisect_right(ends, it.extent[0]) == part]


def _after(place: Range, spans: Iterable[Span]) -> list[Span]:
    return [it for it in spans if it.extent[0] >= place[1]]


def _nearest(to: Range, spans: Sequence[Span]) -> Span | None:
    """Of two as near, the earlier."""
    return min(spans, key=lambda it: max(it.extent[0] - to[1], to[0] - it.extent[1]), default=None)
