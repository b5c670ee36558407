"""The part of a trial that compares the rules' entities and links under two schemes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from annotator.services.trial_effect import MOST_EXAMPLES, Effect
from mlcore.annotation import Relation, Span
from mlcore.evaluation import Asked
from mlcore.extract import baseline_spans
from mlcore.records import Record
from mlcore.rules import RelationRules, SpanRules
from mlcore.scheme import Scheme

Mark = Span | Relation
# Whether it is a relation, and its type's key.
_Type = tuple[bool, str]


@dataclass
class MarkEffect(Effect):
    # How many the rules find in the sample.
    found: list[int] = field(default_factory=lambda: [0, 0])


class _Side(NamedTuple):
    scheme: Scheme
    linker: RelationRules
    # For each report in turn.
    spans: Iterator[list[Span]]

    def marks(self, record: Record) -> set[Mark]:
        """Links are tried on the readers' entities where there are any, to judge the links alone."""
        spans = next(self.spans)
        return {*spans, *self.linker.link(record.text, spans if record.spans is None else record.spans)}


class EntityTrial:
    """Give `add` the same records, in their order."""

    def __init__(self, old: Scheme, new: Scheme, records: Sequence[Record]) -> None:
        texts = [record.text for record in records]
        self._sides = [_Side(it, RelationRules(it), baseline_spans(it, texts)) for it in (old, new)]
        self._old, self._new, self._rules = old, new, SpanRules(new)
        self._effects: dict[_Type, MarkEffect] = defaultdict(MarkEffect)
        self._shown: set[tuple[_Type, str, bool]] = set()

    def add(self, pk: int, record: Record, counted: bool) -> None:
        sides = [_by_type(side.marks(record)) for side in self._sides]
        asked = Asked.of_record(self._old, record)
        gold = _by_type({*(it.mention for it in record.spans or ()), *(record.relations or ())})
        for kind in {*gold, *sides[0], *sides[1]}:
            effect, (before, after) = self._effects[kind], (side[kind] for side in sides)
            if counted:
                effect.found = [effect.found[0] + len(before), effect.found[1] + len(after)]
                effect.changed += before != after
            self._score(
                effect, *({it for it in own if _is_asked(asked, it)} for own in (gold[kind], before, after))
            )
            for examples, marks in (effect.gained, after - before), (effect.lost, before - after):
                for mark in sorted(marks, key=_ends)[: MOST_EXAMPLES * (len(examples) < MOST_EXAMPLES)]:
                    is_gold = mark in gold[kind] if _is_asked(asked, mark) else None
                    self._keep(examples, pk, record.text, mark, is_gold, gained=examples is effect.gained)

    def result(self) -> list[dict[str, Any]]:
        """For each type of the new scheme, ready for JSON."""
        kinds = [*((False, it) for it in self._new.spans), *((True, it) for it in self._new.relations)]
        return [
            {"key": it.key, "title": it.title, "is_relation": is_relation}
            | vars(self._effects[is_relation, it.key])
            for is_relation, it in kinds
        ]

    @staticmethod
    def _score(effect: MarkEffect, gold: Set[Mark], before: Set[Mark], after: Set[Mark]) -> None:
        for score, said in zip(effect.scores, (before, after), strict=True):
            score.update(hit=len(said & gold), extra=len(said - gold), missed=len(gold - said))
        effect.assessed += len(gold)
        effect.mended += len((before ^ gold) - (after ^ gold))
        effect.spoilt += len((after ^ gold) - (before ^ gold))

    def _keep(
        self,
        examples: list[dict[str, object]],
        pk: int,
        text: str,
        mark: Mark,
        is_gold: bool | None,
        gained: bool,
    ) -> None:
        ends = _ends(mark)
        start, end = min(it.extent[0] for it in ends), max(it.extent[1] for it in ends)
        sentence = next(
            (it for it in self._rules.sentences(text) if it[0] <= start and end <= it[1]), (start, end)
        )
        wording = (_type_of(mark), text[slice(*sentence)].casefold(), gained)
        if len(examples) < MOST_EXAMPLES and wording not in self._shown:
            self._shown.add(wording)
            place = {"range": (start, end), "sentence": sentence, "ends": [it.ranges for it in ends]}
            examples.append({"report": pk, "is_gold": is_gold, **place})


def _type_of(mark: Mark) -> _Type:
    return isinstance(mark, Relation), mark.label


def _by_type(marks: Set[Mark]) -> dict[_Type, set[Mark]]:
    grouped = defaultdict(set)
    for mark in marks:
        grouped[_type_of(mark)].add(mark)
    return grouped


def _ends(mark: Mark) -> list[Span]:
    return [mark.source, mark.target] if isinstance(mark, Relation) else [mark]


def _is_asked(asked: Asked, mark: Mark) -> bool:
    if isinstance(mark, Relation):
        return mark.types in asked.links
    return mark.label in asked.span_types
