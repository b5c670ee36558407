"""Relations' figures: from raw text, and between the entities that were found."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mlcore.annotation import Annotation, Floats
from mlcore.evaluation.entities import relation_counts, shared_mentions
from mlcore.evaluation.entity_scores import CountedSample, MatchScores
from mlcore.evaluation.intervals import Figure
from mlcore.evaluation.marking import Marking


@dataclass(frozen=True)
class RelationScores:
    """The figures of one type of relation, or of all."""

    # A link is right if its type and both its ends are, exactly.
    from_text: MatchScores
    # Only the links between entities that both the gold and the model have.
    given_entities: MatchScores


@dataclass(frozen=True)
class RelationEvaluation:
    """Every figure on a sample's relations."""

    reports: int
    overall: RelationScores
    types: dict[str, RelationScores]


class RelationSample(CountedSample):
    """Reports in which both a reader and the model looked for relations.

    Its cells come in pairs, as in `RelationScores`: for all types, then for each.
    """

    @property
    def width(self) -> int:
        return 2 + 2 * len(self.types)

    @staticmethod
    def count(types: Sequence[str], gold: Annotation, said: Marking) -> Floats:
        cells = np.zeros((1 + len(types), 2, 3))
        shared = shared_mentions(gold.spans or (), said.given.spans or ())
        for way, (found, among) in enumerate([(said.own, None), (said.given, [shared])]):
            for key, counts in relation_counts([gold.relations], [found.relations or ()], among).items():
                cells[1 + types.index(key), way] = counts.numbers
        cells[0] = cells.sum(axis=0)
        return cells.reshape(-1, 3)


def evaluate_relations(sample: RelationSample, seed: int = 0) -> RelationEvaluation:
    """Score each voter's relations."""
    cells = sample.scores(seed)
    overall, *types = map(RelationScores, cells[::2], cells[1::2])
    return RelationEvaluation(len(sample), overall, dict(zip(sample.types, types, strict=True)))


def relation_f1(sample: RelationSample, seed: int = 0) -> Figure:
    """`evaluate_relations(sample).overall.from_text.f1` in a fraction of the time."""
    return sample.f1(0, seed)
