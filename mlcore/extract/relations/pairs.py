"""The pairs of entities that a relation might join, and what is known about each."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from mlcore.annotation import Relation, Span
from mlcore.extract.linear.words import lemma_of
from mlcore.extract.logit import Features
from mlcore.extract.passages import WORD
from mlcore.scheme import RelationType

# An entity is paired with this many on each side, so the work grows only in step with their number.
_PARTNERS = 8
# In words. Of a longer gap, only the ends are read.
_SHORT_GAP, _LONGEST_GAP = 4, 20
_DISTANCES = (0, 1, 2, 3, 5, 8, 12, 20, 40)


class Excerpt(NamedTuple):
    """A sentence or a whole report. Its spans are sorted, and count from its own start."""

    text: str
    spans: tuple[Span, ...]
    # Where its sentences after the first start.
    breaks: tuple[int, ...] = ()


class _Placed(NamedTuple):
    """In words, but for `sentence`."""

    start: int
    end: int
    sentence: int
    span: Span


class Pairs:
    def __init__(self, excerpt: Excerpt, language: str) -> None:
        words = list(WORD.finditer(excerpt.text))
        starts, ends = [word.start() for word in words], [word.end() for word in words]
        # The blank stands before the first word too, as index -1.
        self._lemmas = [*(lemma_of(word[0], language) for word in words), ""]
        self._entities = [
            _Placed(
                bisect_right(ends, start), bisect_left(starts, end), bisect_right(excerpt.breaks, start), span
            )
            for span in excerpt.spans
            for start, end in [span.extent]
        ]
        self._entities.sort()
        self._outline = list(self._lemmas)
        for it in self._entities:
            self._outline[it.start : it.end] = [f"<{it.span.label}>", *[""] * (it.end - it.start - 1)][
                : it.end - it.start
            ]

    def of_type(
        self, kind: RelationType, reach: int, ruled: Iterable[Relation]
    ) -> Iterator[tuple[Relation, bool, Features]]:
        """Those at most `reach` sentences apart, each with whether the rule links it."""
        sources, targets = (
            _Row([it for it in self._entities if it.span.label in types])
            for types in (kind.sources, kind.targets)
        )
        placed = {it.span: it for it in self._entities}
        linked = {(placed[it.source], placed[it.target]): None for it in ruled if it.label == kind.key}
        near = {
            (source, target): None
            for source in sources.entities
            for target in targets.around(source, _PARTNERS)
            if abs(source.sentence - target.sentence) <= reach
        }
        taken = {target for _, target in linked}
        for source, target in near | linked:
            is_ruled = (source, target) in linked
            features = self._of_words(source, target) | _of_places(source, target, sources, targets)
            features[f"rule {is_ruled}"] = 1.0
            features[f"rule {is_ruled} {target in taken} {(target, source) in linked}"] = 0.7
            named = {f"{kind.key} {name}": value for name, value in features.items()}
            yield Relation(source.span, target.span, kind.key), is_ruled, named

    def _of_words(self, source: _Placed, target: _Placed) -> Features:
        lemmas, side = self._lemmas, _side(source, target)
        left, right = sorted([source, target])
        gap = range(left.end, right.start)
        places = gap if len(gap) <= _LONGEST_GAP else [*gap[: _LONGEST_GAP // 2], *gap[-_LONGEST_GAP // 2 :]]
        between = [self._outline[at] for at in places if self._outline[at]]
        marks = [it for it in between if not it[0].isalnum()]
        brackets = between.count("(") - between.count(")")
        first, last = (between[0], between[-1]) if between else ("", "")
        is_number = "0" in lemmas[source.start : source.end]
        features = {
            f"types {source.span.label} {target.span.label} {side}": 0.7,
            f"marks {side} {marks[: _SHORT_GAP + 1]}": 0.7,
            f"brackets {side} {brackets}": 0.7,
            f"first {side} {first}": 0.6,
            f"last {side} {last}": 0.6,
            f"before {side} {lemmas[left.start - 1]}": 0.4,
            f"after {side} {lemmas[right.end]}": 0.4,
            f"number {side} {is_number} {min(len(marks), 3)}": 0.7,
            **{f"between {word}": 0.3 for word in between},
            **{f"between {side} {word}": 0.3 for word in between},
        }
        if len(between) <= _SHORT_GAP:
            features[f"gap {side} {between}"] = 0.7
        heads = [lemmas[max(it.start, it.end - 1)] for it in (source, target)]
        for role, head in zip(("source", "target"), heads, strict=True):
            features |= {f"{role} {head}": 0.5, f"{role} {head} {side}": 0.5}
        return features | {f"heads {heads}": 0.5}


class _Row:
    """Some entities in the order of the text."""

    def __init__(self, entities: Sequence[_Placed]) -> None:
        self.entities = entities
        self._starts = [it.start for it in entities]

    def around(self, entity: _Placed, count: int) -> list[_Placed]:
        at = bisect_left(self._starts, entity.start)
        return [it for it in self.entities[max(0, at - count) : at + count + 1] if it is not entity]

    def count_between(self, one: _Placed, other: _Placed) -> int:
        left, right = sorted([one, other])
        return min(3, max(0, bisect_left(self._starts, right.start) - bisect_left(self._starts, left.end)))

    def rival(self, entity: _Placed, partner: _Placed) -> int | None:
        """How far it is from `entity` to the nearest in its sentence, other than `partner`."""
        others = (it for it in self.around(entity, 2) if it is not partner and it.sentence == entity.sentence)
        return min((_distance(entity, it) for it in others), default=None)


def _of_places(source: _Placed, target: _Placed, sources: _Row, targets: _Row) -> Features:
    side, distance = _side(source, target), _distance(source, target)
    crossed = f"{sources.count_between(source, target)} {targets.count_between(source, target)}"
    rivals = {"source": targets.rival(source, target), "target": sources.rival(target, source)}
    standing = {
        role: "alone"
        if it is None
        else "nearest"
        if distance < it
        else "level"
        if distance == it
        else "further"
        for role, it in rivals.items()
    }
    features = {
        "any": 1.0,
        side: 0.7,
        f"distance {side} {bisect_left(_DISTANCES, distance)}": 0.6,
        f"sentences {min(abs(source.sentence - target.sentence), 3)}": 1.0,
        f"sources between {min(sources.count_between(source, target), 1)}": 1.0,
        f"crossed {crossed}": 0.7,
        f"crossed {side} {crossed}": 0.7,
        f"standing {side} {list(standing.values())}": 0.7,
    }
    for role, rival in rivals.items():
        features[f"{role} is {standing[role]}"] = 1.0
        if rival is not None:
            features[f"{role} rival {side} {bisect_left(_DISTANCES, rival)}"] = 0.4
    return features


def _side(source: _Placed, target: _Placed) -> str:
    return "before" if target.end <= source.start else "after" if source.end <= target.start else "within"


def _distance(one: _Placed, other: _Placed) -> int:
    return max(0, one.start - other.end, other.start - one.end)
