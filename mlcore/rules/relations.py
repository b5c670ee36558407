"""Relations before any gold: each entity's nearest allowed partner in its sentence."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence

from mlcore.annotation import Relation, Span
from mlcore.rules.entities import CuedSentence, meanings_of
from mlcore.rules.matcher import Matcher
from mlcore.rules.terms import longest_matches, without_exceptions
from mlcore.scheme import RelationType, Scheme
from mlcore.text import Range, language
from mlcore.text.sections import Outliner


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
                relations += self._within(here, self._cues(text[start:end], start))
        return tuple(sorted(set(relations)))

    def _within(self, spans: Sequence[Span], cues: dict[str, list[Range]]) -> Iterator[Relation]:
        signalling = {cue for found in cues.values() for cue in found}
        plain = [it for it in spans if it.extent not in signalling]
        for kind in self._types:
            pairs = _signalled(kind, spans, plain, cues[kind.key]) if kind.terms else _paired(kind, plain)
            yield from (Relation(source, target, kind.key) for source, target in pairs)

    def _cues(self, sentence: str, at: int) -> dict[str, list[Range]]:
        cues: dict[str, list[Range]] = {kind.key: [] for kind in self._types if kind.terms}
        if cues:
            cued = CuedSentence(sentence, self._language)
            matches = without_exceptions(self._matcher.find_all(cued.words))
            for meaning, positions in longest_matches(
                [it for it in matches if it[0].kind == "term"], labels_compete=False
            ):
                ranges = list(cued.ranges(positions))
                cues[meaning.label].append((at + ranges[0][0], at + ranges[-1][1]))
        return cues


def _paired(kind: RelationType, spans: Sequence[Span]) -> list[tuple[Span, Span]]:
    pairs: dict[tuple[Span, Span], None] = {}
    targets = [it for it in spans if it.label in kind.targets]
    for source in (it for it in spans if it.label in kind.sources):
        target = _nearest(source.extent, [it for it in targets if it != source])
        if target and (target, source) not in pairs:
            pairs[source, target] = None
    return list(pairs)


def _signalled(
    kind: RelationType, spans: Sequence[Span], plain: Sequence[Span], cues: list[Range]
) -> Iterator[tuple[Span, Span]]:
    targets = [it for it in plain if it.label in kind.targets]
    for cue in cues:
        if named := [it for it in spans if it.extent == cue]:
            for source in (it for it in named if it.label in kind.sources):
                # In "small pleural effusion", the size is the effusion's and not the pleura's.
                fitting = [
                    it for it in targets if it.label == source.label or source.label not in kind.targets
                ]
                if target := _nearest(cue, [it for it in fitting if it.extent[0] >= cue[1]] or fitting):
                    yield source, target
            continue
        before = _nearest(cue, [it for it in plain if it.label in kind.sources and it.extent[1] <= cue[0]])
        after = _nearest(cue, [it for it in targets if it.extent[0] >= cue[1]])
        if before and after:
            yield before, after


def _nearest(to: Range, spans: Sequence[Span]) -> Span | None:
    """Of two as near, the earlier."""
    return min(spans, key=lambda it: max(it.extent[0] - to[1], to[0] - it.extent[1]), default=None)
