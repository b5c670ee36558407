"""Replays the loop on labelled records, whose labels and spans stand in for the radiologist."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Any, Self

import numpy as np

from mlcore.annotation import Annotation, Mask, Rows, States
from mlcore.classify.corpus import Corpus, read_corpus
from mlcore.classify.learner import Dataset
from mlcore.classify.splits import FOLDS, groups_of, stratified_folds, usable
from mlcore.errors import Refusal
from mlcore.evaluation import Counts, Sample, entity_counts, label_counts, relation_counts
from mlcore.extract.model import Extraction, train_span_model
from mlcore.loop.round import RoundResult, run_round
from mlcore.loop.settings import STRATEGIES, RoundSettings
from mlcore.progress import Progress, silent
from mlcore.records import TEST, Record
from mlcore.scheme import Scheme
from mlcore.voters.voter import Voter

_ABLATION_PARTS = 20

# Readings, micro F1 and macro F1.
Point = tuple[int, float, float]
# `entity_f1` and `relation_f1`, if the test split has such gold.
MarkScores = dict[str, float]
ABLATION_SHARES = (0.1, 0.25, 0.5, 1.0)


@dataclass(frozen=True)
class Replay:
    """One archive whose gold is hidden, then shown as a round asks for it."""

    scheme: Scheme
    records: list[Record]
    corpus: Corpus
    scores_entities: bool = False

    @classmethod
    def of(cls, scheme: Scheme, records: Sequence[Record], seed: int = 0) -> Self:
        """Records without the kind of gold that is scored are left out: nobody could answer for them."""
        labelled = [record for record in records if record.labels and scheme.classified.labels]
        records = labelled or [record for record in records if record.spans is not None and scheme.spans]
        corpus = read_corpus(scheme, [record.text for record in records])
        if all(record.split != TEST for record in records):
            gold = _whole_gold(corpus, records, np.ones(len(records), dtype=bool))
            for row in gold.rows[stratified_folds(gold, FOLDS, seed) == 0]:
                records[row] = replace(records[row], split=TEST)
        replay = cls(scheme, records, corpus, scores_entities=not labelled)
        if not (len(replay.test) and usable(records).any()):
            raise Refusal(
                "A simulation needs labelled reports both to train and to test on. Give a file with more."
            )
        return replay

    @cached_property
    def test(self) -> Rows:
        return np.flatnonzero([record.split == TEST for record in self.records])

    def curve(self, settings: RoundSettings, budget: int, voters: Sequence[Voter] = ()) -> Iterator[Point]:
        """A point before any reading and after each round's, until the budget or the pool runs out."""
        return (point for point, _ in self.rounds(settings, budget, voters))

    def rounds(
        self, settings: RoundSettings, budget: int, voters: Sequence[Voter] = ()
    ) -> Iterator[tuple[Point, MarkScores]]:
        """The same, with the scores of the entities and relations."""
        known = list(map(_unread, self.records))
        model, readings = None, 0
        while True:
            plan = replace(settings, size=min(settings.size, budget - readings))
            result = run_round(self.scheme, known, plan, previous=model, corpus=self.corpus, voters=voters)
            yield self._score(readings, result)
            if not result.picks:
                return
            model, readings = result.model, readings + len(result.picks)
            for pick in result.picks:
                known[pick.row] = self.records[pick.row]

    def with_share(self, settings: RoundSettings, share: float) -> tuple[Point, MarkScores]:
        """The score after reading a stratified share of the training reports."""
        gold = _whole_gold(self.corpus, self.records, usable(self.records))
        parts = stratified_folds(gold, _ABLATION_PARTS, settings.seed)
        read = set(gold.rows[parts < share * _ABLATION_PARTS].tolist())
        known = [record if row in read else _unread(record) for row, record in enumerate(self.records)]
        result = run_round(self.scheme, known, replace(settings, size=0), corpus=self.corpus)
        return self._score(len(read), result)

    def rules_scores(self) -> dict[str, float]:
        texts = [self.records[row].text for row in self._marked]
        found = train_span_model(self.scheme).annotate(texts) if texts else []
        micro, macro = self._entity_f1(found) if self.scores_entities else self.f1(self.corpus.rules)
        return {"micro_f1": micro, "macro_f1": macro} | self._mark_scores(found)

    @cached_property
    def _marked(self) -> list[int]:
        """The test reports in which somebody looked for entities."""
        return [
            row for row in self.test.tolist() if self.scheme.spans and self.records[row].spans is not None
        ]

    def _score(self, readings: int, result: RoundResult) -> tuple[Point, MarkScores]:
        polled = result.poll.model.found or []
        found = [polled[row] for row in self._marked]
        micro, macro = self._entity_f1(found) if self.scores_entities else self.f1(result.predictions.states)
        return (readings, micro, macro), self._mark_scores(found)

    def _entity_f1(self, found: Sequence[Extraction]) -> tuple[float, float]:
        gold = [self.records[row].spans or () for row in self._marked]
        return _micro_and_macro(
            entity_counts(gold, [[it.span for it in each.entities] for each in found]).values()
        )

    def _mark_scores(self, found: Sequence[Extraction]) -> MarkScores:
        scores = {"entity_f1": self._entity_f1(found)[0]} if found else {}
        links = [self.records[row].relations for row in self._marked]
        if self.scheme.relations and any(it is not None for it in links):
            counts = relation_counts(links, [each.relations for each in found])
            scores["relation_f1"] = sum(counts.values(), Counts()).f1
        return scores

    def f1(self, states: States) -> tuple[float, float]:
        """Micro and macro F1 on the test split, from the states of all records."""
        gold = self.corpus.label_encoder.encode_gold(self.records[row].labels or {} for row in self.test)
        return _micro_and_macro(label_counts(Sample(self.scheme, gold, states[self.test])).values())


def _micro_and_macro(counts: Collection[Counts]) -> tuple[float, float]:
    occurring = [each.f1 for each in counts if each.gold or each.found]
    return sum(counts, Counts()).f1, float(np.mean(occurring or 0))


def _unread(record: Record) -> Record:
    return replace(record.with_annotation(Annotation()), labels=None)


def _whole_gold(corpus: Corpus, records: Sequence[Record], allowed: Mask) -> Dataset:
    """All the allowed records, to deal into folds. Those with spans alone assess no label."""
    rows = np.flatnonzero(allowed)
    chosen = [records[row] for row in rows.tolist()]
    targets = corpus.label_encoder.encode_gold(it.labels or {} for it in chosen)
    return Dataset(corpus, rows, targets, groups_of(chosen))


def simulate(
    scheme: Scheme,
    records: Sequence[Record],
    budget: int,
    strategies: Sequence[str] = (STRATEGIES[0], "random"),
    seeds: int = 3,
    *,
    settings: RoundSettings | None = None,
    ablation: Sequence[float] = ABLATION_SHARES,
    progress: Progress = silent,
) -> dict[str, Any]:
    """A learning curve for each strategy, and the score with each share of the gold, as means over seeds.

    Scores are the F1 of `present` and of each option on the "test" split, or else on a fifth.
    Where no record has a label, they are the exact F1 of the entities. Where the test split has entities
    or relations, each point also has `entity_f1` and `relation_f1`, the latter from the text.
    """
    settings = settings or RoundSettings()
    if min(budget, seeds, settings.size) < 1:
        raise Refusal("The budget, the number of seeds and the size of a round must each be 1 or more.")
    plans = {
        name: [replace(settings, strategy=name, seed=settings.seed + n) for n in range(seeds)]
        for name in strategies
    }
    replay, total = Replay.of(scheme, records, settings.seed), len(plans) * seeds + len(ablation)
    curves: dict[str, list[list[tuple[Point, MarkScores]]]] = {name: [] for name in plans}
    for done, (name, number) in enumerate(product(plans, range(seeds))):
        progress(f"Replaying {name}", done / total)
        curves[name].append(list(replay.rounds(plans[name][number], budget)))
    shares = []
    for done, share in enumerate(ablation, len(plans) * seeds):
        progress("Training on shares of the gold", done / total)
        points = [replay.with_share(replace(settings, seed=settings.seed + n), share) for n in range(seeds)]
        shares.append({"share": share} | summarise(points))
    return {
        "format": 1,
        "seeds": seeds,
        "scored": "entities" if replay.scores_entities else "labels",
        "test_reports": len(replay.test),
        "rules": replay.rules_scores(),
        "curves": {
            name: [summarise(points) for points in zip(*runs, strict=False)] for name, runs in curves.items()
        },
        "ablation": shares,
    }


def summarise(runs: Sequence[tuple[Point, MarkScores]]) -> dict[str, Any]:
    readings, micro, macro = np.array([point for point, _ in runs]).T
    means = {name: float(np.mean([scores[name] for _, scores in runs])) for name in runs[0][1]}
    return {
        "readings": round(readings.mean()),
        "micro_f1": float(micro.mean()),
        "macro_f1": float(macro.mean()),
        "micro_f1_by_seed": micro.tolist(),
    } | means
