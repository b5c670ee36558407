"""One fitted model or an ensemble, with the calibration and thresholds that turn logits into labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import softmax

from mlcore.learners.corpus import Corpus
from mlcore.learners.interface import Scorer
from mlcore.learners.layout import PRESENT_INDEX, Floats, Layout, Rows, States

# The probability from which an answer may become an automatic label.
CONFIDENT = 0.9


@dataclass(frozen=True)
class Calibration:
    # For each label: what its logits are multiplied by, and what is added to `present` when deciding.
    sharpness: Floats
    leaning: Floats

    @classmethod
    def none(cls, layout: Layout) -> Self:
        return cls(
            np.ones(len(layout.labels), dtype=np.float32), np.zeros(len(layout.labels), dtype=np.float32)
        )

    def apply(self, layout: Layout, logits: Floats) -> tuple[States, Floats]:
        states = np.empty((len(logits), len(layout.labels)), dtype=np.int16)
        probabilities = np.empty_like(logits)
        for place, columns in enumerate(layout.columns):
            scaled = logits[:, columns] * self.sharpness[place]
            probabilities[:, columns] = softmax(scaled, axis=1)
            scaled[:, PRESENT_INDEX] += self.leaning[place]
            states[:, place] = scaled.argmax(axis=1)
        return states, probabilities


@dataclass(frozen=True, eq=False)
class Committee:
    members: Sequence[Scorer]
    calibration: Calibration

    @classmethod
    def plain(cls, scorer: Scorer, layout: Layout) -> Self:
        return cls([scorer], Calibration.none(layout))

    def answer(self, corpus: Corpus, rows: Rows) -> tuple[States, Floats]:
        """The majority's states, not yet propagated, and the mean probabilities."""
        layout = corpus.layout
        answers = (self.calibration.apply(layout, member.logits(corpus, rows)) for member in self.members)
        if len(self.members) == 1:
            return next(answers)
        votes, mean = np.zeros((2, len(rows), layout.width), dtype=np.float32)
        for states, probabilities in answers:
            votes[np.arange(len(rows))[:, None], layout.starts + states] += 1
            mean += probabilities / len(self.members)
        # A probability is under one vote, so it only breaks ties.
        votes += mean / 2
        majority = np.column_stack([votes[:, columns].argmax(axis=1) for columns in layout.columns])
        return majority.astype(np.int16), mean
