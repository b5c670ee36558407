"""BILOU tags. A row of tags cannot hold entities that overlap, so those go to separate layers, a CRF each."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple, Self

import numpy as np

from mlcore.extract.passages import Mark, Passage

OUTSIDE = 0
BEGIN, INSIDE, LAST, UNIT = PLACES = range(4)
_MOST_LAYERS = 8


class Slot(NamedTuple):
    label: str
    # 0 for an innermost entity, 1 for one that holds another of its own type, and so on.
    height: int


@dataclass(frozen=True)
class Layer:
    slots: list[Slot]

    @classmethod
    def from_json(cls, slots: list[tuple[str, int]]) -> Self:
        return cls([Slot(*slot) for slot in slots])

    @property
    def size(self) -> int:
        return 1 + len(PLACES) * len(self.slots)

    def tags(self, passage: Passage) -> list[int]:
        tags = [OUTSIDE] * len(passage)
        for mark, slot in _slotted(passage).items():
            ((start, end),) = mark.ranges
            if slot in self.slots and not any(tags[start:end]):
                places = [UNIT] if mark.width == 1 else [BEGIN, *[INSIDE] * (mark.width - 2), LAST]
                tags[start:end] = [1 + len(PLACES) * self.slots.index(slot) + place for place in places]
        return tags

    def marks(self, tags: Sequence[int]) -> Iterator[Mark]:
        start = 0
        for at, tag in enumerate(tags):
            slot, place = divmod(tag - 1, len(PLACES))
            if tag != OUTSIDE and place in (BEGIN, UNIT):
                start = at
            if tag != OUTSIDE and place in (LAST, UNIT):
                yield Mark(((start, at + 1),), self.slots[slot].label)

    def allowed(self) -> np.ndarray:
        """Tags by tags: whether the second may follow the first."""
        slot, place = np.divmod(np.arange(self.size) - 1, len(PLACES))
        is_open, goes_on = np.isin(place, (BEGIN, INSIDE)), np.isin(place, (INSIDE, LAST))
        return np.where(is_open[:, None], goes_on & (slot[:, None] == slot), ~goes_on)


def plan_layers(passages: Sequence[Passage], apart: str | None = None) -> list[Layer]:
    """Types that never overlap in the gold share a layer. The type `apart` has the first to itself."""
    counts: Counter[Slot] = Counter()
    clashes: Counter[frozenset[Slot]] = Counter()
    for slotted in map(_slotted, passages):
        counts.update(slotted.values())
        clashes.update(
            frozenset((slotted[a], slotted[b])) for a, b in combinations(slotted, 2) if _overlap(a, b)
        )
    own = [Layer([Slot(apart, 0)])] if apart else []
    shared: list[Layer] = []
    for slot, _ in counts.most_common():
        if slot == (apart, 0):
            continue
        costs = [sum(clashes[frozenset((slot, other))] for other in layer.slots) for layer in shared]
        if all(costs) and len(shared) < _MOST_LAYERS:
            shared.append(Layer([slot]))
        else:
            shared[np.argmin(costs)].slots.append(slot)
    return own + shared


def _slotted(passage: Passage) -> dict[Mark, Slot]:
    """Discontinuous entities are left out: as tags, their fragments would pass for whole entities."""
    slotted: dict[Mark, Slot] = {}
    unbroken = (mark for mark in passage.marks if len(mark.ranges) == 1)
    for mark in sorted(unbroken, key=lambda mark: mark.width):
        below = [
            slot.height
            for other, slot in slotted.items()
            if slot.label == mark.label and _overlap(mark, other)
        ]
        slotted[mark] = Slot(mark.label, max(below, default=-1) + 1)
    return slotted


def _overlap(one: Mark, other: Mark) -> bool:
    return one.ranges[0][0] < other.ranges[0][1] and other.ranges[0][0] < one.ranges[0][1]
