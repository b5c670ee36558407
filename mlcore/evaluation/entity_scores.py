"""Entity, state, code and linking figures, with the intervals and weights that labels have."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from mlcore.annotation import MODEL, RULES, SPAN_STATES, Annotation, Floats, Span
from mlcore.evaluation.counts import StateCounts, resample
from mlcore.evaluation.entities import compare_codes, compare_entities, compare_links, compare_states
from mlcore.evaluation.intervals import Estimate, Figure, figures
from mlcore.evaluation.marking import MarkedReport, Marking
from mlcore.evaluation.scores import measures

Spans = Sequence[Span]
# A report's first cells. Two for each type follow: exact, then lenient.
CODES, LINKS, EXACT, LENIENT = range(4)
# Readers pick among this many candidates at a glance.
SHORT_LIST = 5


@dataclass(frozen=True)
class MatchScores:
    """The figures of one way to match entities or codes."""

    # Never weighted: in the gold, in the predictions, and in both. A partial match counts in part.
    examples: int
    predicted: int
    correct: float
    precision: Figure
    recall: Figure
    f1: Figure


@dataclass(frozen=True)
class EntityScores:
    """The figures of one type of entity, or of all."""

    exact: MatchScores
    lenient: MatchScores


@dataclass(frozen=True)
class EntityStateScores:
    """The states of the entities that were found exactly. Over all states, F1 is the share that is right."""

    overall: MatchScores
    by_state: dict[str, MatchScores]


@dataclass(frozen=True)
class EntityEvaluation:
    """Every figure on a sample's entities."""

    reports: int
    overall: EntityScores
    types: dict[str, EntityScores]
    # Each report's distinct codes, and the codes of the entities that were found exactly. None: no codes.
    codes: MatchScores | None
    links: MatchScores | None
    # None: no such entity has a state.
    states: EntityStateScores | None = None


@dataclass(frozen=True)
class LinkingScores:
    """How high a model ranks the right code of each gold mention."""

    mentions: int
    accuracy: Estimate | None
    recall_at_5: Estimate | None
    mrr: Estimate | None


@dataclass(frozen=True)
class CountedSample(ABC):
    """What `Sample` is for labels. Each report has been counted into cells."""

    types: Sequence[str]
    # By report: what `count` gives.
    predicted: Sequence[Floats]
    others: Mapping[str, Sequence[Floats]] = field(default_factory=dict)
    weights: Floats | None = None
    patients: Sequence[str] | None = None

    @property
    @abstractmethod
    def width(self) -> int:
        """The number of cells."""

    @staticmethod
    @abstractmethod
    def count(types: Sequence[str], gold: Annotation, said: Marking) -> Floats:
        """A row a cell, with its numbers in the gold, found, and correct."""

    @classmethod
    def of_reports(
        cls, types: Iterable[str], reports: Sequence[MarkedReport], weights: Floats | None = None
    ) -> Self:
        keys = list(types)
        model = [cls.count(keys, it.gold, it.model) for it in reports]
        rules = [cls.count(keys, it.gold, it.rules) for it in reports]
        return cls(keys, model, {RULES: rules}, weights, [it.patient for it in reports])

    def __len__(self) -> int:
        return len(self.predicted)

    def tally(self) -> StateCounts:
        """With a row for each report."""
        sides = [self.predicted, *self.others.values()]
        counts = np.array(sides).reshape(len(sides), len(self), self.width, 3)
        return StateCounts(counts[0, ..., 0], counts[..., 1], counts[..., 2], (MODEL, *self.others))

    def scores(self, seed: int) -> list[MatchScores]:
        """For each cell."""
        by_report = self.tally()
        return match_scores(by_report.total(), resample(by_report, self.patients, self.weights, seed))

    def f1(self, cell: int, seed: int) -> Figure:
        by_report = self.tally().pooled(np.arange(self.width) == cell)
        drawn = resample(by_report, self.patients, self.weights, seed)
        return figures(drawn.voters, drawn.f1, by_report.total().true, is_f1=True)[0]


class EntitySample(CountedSample):
    """Its cells are those of `count_found_entities`, then one for all states and one for each."""

    @classmethod
    def of(
        cls,
        types: Sequence[str],
        gold: Sequence[Spans],
        predicted: Sequence[Spans],
        rules: Sequence[Spans] | None = None,
        *,
        weights: Floats | None = None,
        patients: Sequence[str] | None = None,
    ) -> Self:
        def counted(found: Sequence[Spans]) -> list[Floats]:
            truth, said = ([Annotation(spans=tuple(it)) for it in side] for side in (gold, found))
            return [
                cls.count(types, true, Marking.of_model(it)) for true, it in zip(truth, said, strict=True)
            ]

        others = {} if rules is None else {RULES: counted(rules)}
        return cls(types, counted(predicted), others, weights, patients)

    @property
    def width(self) -> int:
        return cell_count(self.types) + 1 + len(SPAN_STATES)

    @staticmethod
    def count(types: Sequence[str], gold: Annotation, said: Marking) -> Floats:
        true, states = [it for it in gold.spans or () if it.label in types], np.zeros((len(SPAN_STATES), 3))
        for state, counts in compare_states(true, said.given.spans or ()).items():
            states[SPAN_STATES.index(state)] = counts.numbers
        return np.vstack(
            [count_found_entities(types, true, said.own.spans or ()), states.sum(axis=0), states]
        )


def cell_count(types: Sequence[str]) -> int:
    return LENIENT + 1 + 2 * len(types)


def type_cell(place: int) -> int:
    """The cell of a type's exact counts. Its lenient ones come next."""
    return LENIENT + 1 + 2 * place


def count_found_entities(types: Sequence[str], gold: Iterable[Span], found: Iterable[Span]) -> Floats:
    """A row a cell, with its numbers in the gold, found, and correct. Other types are left out."""
    gold, found = ([span for span in spans if span.label in types] for spans in (gold, found))
    cells = np.zeros((cell_count(types), 3))
    cells[CODES], cells[LINKS] = compare_codes(gold, found).numbers, compare_links(gold, found).numbers
    for label, exact, lenient in compare_entities(gold, found):
        cell = type_cell(types.index(label))
        cells[cell], cells[cell + 1] = exact.numbers, lenient.numbers
    cells[[EXACT, LENIENT]] = cells[type_cell(0) :].reshape(-1, 2, 3).sum(axis=0)
    return cells


def match_scores(plain: StateCounts, drawn: StateCounts) -> list[MatchScores]:
    """For each cell, from its plain counts and their resamples."""
    return [
        MatchScores(int(plain.true[at]), int(plain.said[0, at]), float(plain.hits[0, at]), *measured)
        for at, measured in enumerate(zip(*measures(plain, drawn), strict=True))
    ]


def evaluate_entities(sample: EntitySample, seed: int = 0) -> EntityEvaluation:
    """Score each voter's entities, and the model's codes."""
    cells = sample.scores(seed)
    for at in (CODES, LINKS):
        # The baseline has no codes.
        precision, recall, f1 = (
            Figure(it.model) for it in (cells[at].precision, cells[at].recall, cells[at].f1)
        )
        cells[at] = replace(cells[at], precision=precision, recall=recall, f1=f1)
    is_coded = cells[CODES].examples > 0
    stated, *by_state = cells[cell_count(sample.types) :]
    return EntityEvaluation(
        len(sample),
        EntityScores(cells[EXACT], cells[LENIENT]),
        {key: EntityScores(*cells[type_cell(at) : type_cell(at + 1)]) for at, key in enumerate(sample.types)},
        cells[CODES] if is_coded else None,
        cells[LINKS] if is_coded else None,
        EntityStateScores(stated, dict(zip(SPAN_STATES, by_state, strict=True))) if stated.examples else None,
    )


def exact_entity_f1(sample: EntitySample, seed: int = 0) -> Figure:
    """`evaluate_entities(sample).overall.exact.f1` in a fraction of the time."""
    return sample.f1(EXACT, seed)


def evaluate_linking(ranks: Sequence[int | None], seed: int = 0) -> LinkingScores:
    """From `link_ranks`. The mentions are resampled, since a rank does not say whose it is."""
    places = np.array([rank or np.inf for rank in ranks], dtype=float)
    credits = np.column_stack([places == 1, places <= SHORT_LIST, 1 / places])
    drawn = resample(StateCounts(np.ones_like(credits), credits[None], credits[None]), seed=seed)
    measured = figures(drawn.voters, drawn.recall, np.array(len(ranks)))
    return LinkingScores(len(ranks), *(figure.model for figure in measured))
