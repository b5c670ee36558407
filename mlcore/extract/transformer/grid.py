"""Entities as cells of a grid: first word by width by channel. Cells are independent, so entities nest.

A type has a channel for its unbroken entities. Where gold has discontinuous ones, it has a second for their
extents, and a last channel, shared by all types, holds their fragments.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from mlcore.extract.merging import FAINT, are_rivals
from mlcore.extract.neural import PassageTags
from mlcore.extract.passages import Mark, Passage
from mlcore.text import Ranges

# F1 is highest when guesses are kept down to about half of that F1.
_LEAST_PROBABILITY = 0.35
# The grid is a little wider than the widest gold entity, within these bounds.
_SPARE_WIDTH, _NARROWEST, _WIDEST = 2, 8, 40


@dataclass(frozen=True)
class Grid:
    unbroken: list[str]
    broken: list[str]
    width: int

    @classmethod
    def fitting(cls, labels: Sequence[str], passages: Sequence[Passage]) -> Self:
        marks = [mark for passage in passages for mark in passage.marks]
        widest = max((mark.width for mark in marks), default=0)
        broken = sorted({mark.label for mark in marks if len(mark.ranges) > 1})
        return cls(list(labels), broken, min(_WIDEST, max(_NARROWEST, widest + _SPARE_WIDTH)))

    @property
    def channels(self) -> int:
        return len(self.unbroken) + len(self.broken) + bool(self.broken)

    def cells(self, passage: Passage) -> Iterator[tuple[int, int, int]]:
        """The start, end and channel of each true cell, even if it is too wide for the grid."""
        for mark in passage.marks:
            if len(mark.ranges) == 1:
                yield *mark.ranges[0], self.unbroken.index(mark.label)
            elif mark.label in self.broken:
                yield *mark.extent, len(self.unbroken) + self.broken.index(mark.label)
                yield from ((start, end, self.channels - 1) for start, end in mark.ranges)

    def answer(self, probabilities: np.ndarray) -> PassageTags:
        labels = self.unbroken + self.broken
        entities = probabilities[..., : len(labels)]
        marks: dict[Mark, float] = {}
        passed_over: dict[Mark, float] = {}
        cells = np.argwhere(entities >= FAINT).tolist()
        for start, reach, channel in sorted(cells, key=lambda cell: -entities[*cell]):
            end = start + reach + 1
            is_broken = channel >= len(self.unbroken)
            ranges = _fragments(probabilities[..., -1], start, end) if is_broken else ((start, end),)
            mark, probability = Mark(ranges, labels[channel]), float(entities[start, reach, channel])
            if ranges:
                is_given = probability > 0.5 or (
                    probability >= _LEAST_PROBABILITY and not any(are_rivals(mark, other) for other in marks)
                )
                (marks if is_given else passed_over)[mark] = probability
        doubts = (1 - np.abs(2 * entities - 1)).max(axis=(1, 2), initial=0)
        return PassageTags(marks, doubts.tolist(), passed_over)


def _fragments(is_fragment: np.ndarray, start: int, end: int) -> Ranges:
    """The likeliest first and last fragment of an extent, with at least a word between them."""
    splits = [
        ((start, stop), (resume, end)) for stop in range(start + 1, end) for resume in range(stop + 1, end)
    ]
    return max(splits, key=lambda split: np.prod([is_fragment[a, b - a - 1] for a, b in split]), default=())
