"""A model of relations. It starts from the rule's links, and learns where readers link otherwise."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, Self

import numpy as np

from mlcore.annotation import Relation, Span
from mlcore.extract.logit import Arrays, Features, Logit, design_of
from mlcore.extract.merging import FAINT, Chances
from mlcore.extract.relations.pairs import Excerpt, Pairs
from mlcore.extract.reports import Memory, Report, moved
from mlcore.records import Record
from mlcore.rules import RelationRules, SpanRules
from mlcore.scheme import Scheme

# From these probabilities on, a link is suggested, and so is an entity for the sake of one.
_LINKED, _MISSING = 0.5, 0.35
# The log odds of a pair that the rule does not link, and of one that it does, before gold says more.
_AT_FIRST = {False: -2.5, True: 1.5}
# Links are looked for as many sentences apart as this share of the gold's are.
_SHARE_IN_REACH = 0.97
# Readers mark a type only for its links if this share of it has one. One more is counted, which has none.
_ALWAYS = 0.96
# The links of such an entity are scaled up until one is certain, but by no more than this.
_MOST_SCALING = 4
# In a sentence, this many faint entities are tried as the missing end of a link, unless it is crowded.
_TRIALS, _CROWDED = 12, 60
# The weight of "none of them".
_NO_PARTNER = 0.04


@dataclass(frozen=True, eq=False)
class RelationModel:
    scheme: Scheme
    # For each type that readers looked for, how many sentences apart its ends may be. The rule links others.
    reach: dict[str, int]
    # The span types that readers mark only as an end of a link.
    dependent: list[str]
    logit: Logit = field(default_factory=Logit)

    @classmethod
    def train(cls, scheme: Scheme, gold: Sequence[Record], rules: SpanRules) -> Self | None:
        """None if nobody has looked for any of the scheme's relations."""
        kinds = scheme.relation_types
        linked = [(it, Report.read(it.text, rules)) for it in gold if any(map(it.was_linked_for, kinds))]
        if not linked:
            return None
        reach = {key: _reach(key, linked) for key in kinds if any(it.was_linked_for(key) for it, _ in linked)}
        model = cls(scheme, reach, _dependent(scheme, [record for record, _ in linked]))
        cases: Counter[tuple[Excerpt, frozenset[Relation], frozenset[str]]] = Counter()
        for record, report in linked:
            asked = frozenset(filter(record.was_linked_for, kinds))
            starting = defaultdict(list)
            for relation in record.relations or ():
                starting[relation.source].append(relation)
            for at, excerpt in model._excerpts(report, record.spans or ()):
                links = (
                    it.moved(partial(moved, by=-at))
                    for span in excerpt.spans
                    for it in starting[moved(span, at)]
                )
                cases[excerpt, frozenset(links), asked] += 1
        examples = [
            (features, relation in links, _AT_FIRST[is_ruled], count)
            for (excerpt, links, asked), count in cases.items()
            for relation, is_ruled, features in model._pairs(excerpt, model._rule.link(*excerpt[:2]))
            if relation.label in asked
        ]
        if not examples:
            return None
        features, *columns = zip(*examples, strict=True)
        return replace(model, logit=Logit.fit(design_of(features), *columns))

    @classmethod
    def load(cls, fields: dict[str, Any], arrays: Arrays, scheme: Scheme) -> Self:
        return cls(scheme, **fields, logit=Logit.from_arrays(arrays, "relations"))

    def stored(self) -> tuple[dict[str, Any], Arrays]:
        return {"reach": self.reach, "dependent": self.dependent}, self.logit.as_arrays("relations")

    def weigh(self, reports: Sequence[Report], spans: Sequence[Iterable[Span]]) -> list[list[Relation]]:
        """For each report, the links that its spans might have. `suggested` picks the likely ones."""
        cut = [list(self._excerpts(report, own)) for report, own in zip(reports, spans, strict=True)]
        answers = iter(self._memory.answers([excerpt for own in cut for _, excerpt in own]))
        return [
            [
                Relation(moved(it.source, at), moved(it.target, at), it.label, it.probability)
                for at, _ in own
                for it in next(answers)
            ]
            for own in cut
        ]

    def missing_ends(self, report: Report, likely: set[Span], chances: Chances) -> Chances:
        """Faint entities of the dependent types, each the likeliest partner of an entity that has none.

        The tagger sees few signs of such an entity other than the partner, so it passes many over.
        """
        faint = [span for span in chances if span.label in self.dependent and span not in likely]
        found: Chances = {}
        if not faint:
            return found
        for at, text, spans in report.by_sentence([*likely, *faint]):
            sure = sorted(moved(span, -at) for span in spans if span in likely)
            tried = sorted((it for it in spans if it not in likely), key=lambda it: (-chances[it], it))
            if tried and 0 < len(sure) <= _CROWDED:
                own = {moved(span, -at): chances[span] for span in tried[:_TRIALS]}
                for span, partner, share in self._partners(Excerpt(text, tuple(sure)), own):
                    if (chance := share * chances.get(moved(partner, at), 1)) >= _MISSING:
                        found[moved(span, at)] = round(chance, 6)
        return found

    def needless(self, spans: Iterable[Span], weighed: Iterable[Relation]) -> set[Span]:
        """The entities of the dependent types that no suggested link ends at."""
        return {span for span in spans if span.label in self.dependent} - ends_of(suggested(weighed))

    def _partners(self, sentence: Excerpt, faint: Chances) -> Iterator[tuple[Span, Span, float]]:
        """For each entity without a link: the likeliest of the faint ones, itself, and that one's share."""
        (links,) = self._memory.answers([sentence])
        lonely = set(sentence.spans) - ends_of(suggested(links))
        if not lonely:
            return
        trials = [sentence._replace(spans=tuple(sorted([*sentence.spans, span]))) for span in faint]
        offers: dict[Span, Chances] = defaultdict(dict)
        for (span, chance), links in zip(faint.items(), self._memory.answers(trials), strict=True):
            for link in links:
                for own, other in ((link.source, link.target), (link.target, link.source)):
                    if own == span and other in lonely and not own.overlaps(other):
                        offers[other][span] = chance * (link.probability or 1)
        for partner, offered in offers.items():
            best = max(offered, key=offered.__getitem__)
            yield best, partner, offered[best] / (sum(offered.values()) + _NO_PARTNER)

    def _excerpts(self, report: Report, spans: Iterable[Span]) -> Iterator[tuple[int, Excerpt]]:
        """With their offsets. Sentences are read apart where they can be, since reports repeat them."""
        mentions = sorted({span.mention for span in spans})
        if any(self.reach.values()):
            yield 0, Excerpt(report.text, tuple(mentions), tuple(report.starts[1:]))
            return
        for at, text, own in report.by_sentence(mentions):
            if len(own) > 1:
                yield at, Excerpt(text, tuple([moved(span, -at) for span in own]))

    def _pairs(
        self, excerpt: Excerpt, ruled: Sequence[Relation]
    ) -> Iterator[tuple[Relation, bool, Features]]:
        pairs = Pairs(excerpt, self.scheme.language)
        for key, reach in self.reach.items():
            yield from pairs.of_type(self.scheme.relation_types[key], reach, ruled)

    def _weigh(self, excerpts: list[Excerpt]) -> list[list[Relation]]:
        answers = []
        for excerpt in excerpts:
            ruled = self._rule.link(excerpt.text, excerpt.spans)
            pairs = list(self._pairs(excerpt, ruled))
            chances = self.logit.chances([it for _, _, it in pairs], [_AT_FIRST[it] for _, it, _ in pairs])
            weighed = self._scaled(dict(zip((it for it, _, _ in pairs), chances, strict=True)))
            answers.append([*weighed, *(it for it in ruled if it.label not in self.reach)])
        return answers

    def _scaled(self, chances: dict[Relation, float]) -> Iterator[Relation]:
        """An entity of a dependent type has a link, so its likeliest one is likelier than it looks."""
        totals: dict[Span, float] = defaultdict(float)
        for relation, chance in chances.items():
            for end in (relation.source, relation.target):
                totals[end] += chance if end.label in self.dependent else 1
        for relation, chance in chances.items():
            chance /= max(1 / _MOST_SCALING, min(1, totals[relation.source], totals[relation.target]))
            if chance >= FAINT:
                yield replace(relation, probability=round(chance, 6))

    @cached_property
    def _memory(self) -> Memory[Excerpt, list[Relation]]:
        return Memory(self._weigh)

    @cached_property
    def _rule(self) -> RelationRules:
        return RelationRules(self.scheme)


def suggested(weighed: Iterable[Relation]) -> tuple[Relation, ...]:
    return tuple(sorted(it for it in weighed if it.probability is None or it.probability >= _LINKED))


def ends_of(relations: Iterable[Relation]) -> set[Span]:
    return {end for relation in relations for end in (relation.source, relation.target)}


def _reach(key: str, linked: Sequence[tuple[Record, Report]]) -> int:
    apart = [
        abs(report.sentence_of(it.source) - report.sentence_of(it.target))
        for record, report in linked
        for it in record.relations or ()
        if it.label == key
    ]
    return int(np.quantile(apart or [0], _SHARE_IN_REACH, method="higher"))


def _dependent(scheme: Scheme, gold: Sequence[Record]) -> list[str]:
    marked, linked = Counter[str](), Counter[str]()
    for record in gold:
        unasked = [it for it in scheme.relations if not record.was_linked_for(it.key)]
        unknown = {label for it in unasked for label in (*it.sources, *it.targets)}
        ends = ends_of(it for it in record.relations or () if it.types in scheme.links)
        for span in {span.mention for span in record.spans or () if span.label not in unknown}:
            marked[span.label] += 1
            linked[span.label] += span in ends
    return sorted(label for label, count in marked.items() if linked[label] >= _ALWAYS * (count + 1))
