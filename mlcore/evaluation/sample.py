"""Gold and predictions side by side, as arrays with a row for each report and a column for each label."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import Self

import numpy as np
from numpy.typing import NDArray

from mlcore.scheme import ABSENT, PRESENT, UNCERTAIN, UNMENTIONED, Label, Scheme

Labels = Mapping[str, str]
# A state's place in its label's `states`.
States = NDArray[np.int16]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

NOT_ASSESSED = -1


def encode(scheme: Scheme, reports: Iterable[Labels]) -> States:
    """A label or a state that the scheme lacks, as gold of an older version may hold, is not assessed."""
    keys, places = list(scheme.by_key), [_places(label) for label in scheme.labels]
    rows = [list(map(dict.get, places, map(labels.get, keys), repeat(NOT_ASSESSED))) for labels in reports]
    return np.array(rows, dtype=np.int16).reshape(len(rows), len(keys))


def _places(label: Label) -> dict[str | None, int]:
    places: dict[str | None, int] = {state: place for place, state in enumerate(label.states)}
    if label.kind == "flag":
        # Gold from when it was a finding.
        places |= {UNMENTIONED: places[ABSENT], UNCERTAIN: places[label.uncertain_as]}
    return places


def encode_gold(scheme: Scheme, reports: Iterable[Labels]) -> States:
    """Also masks a parent that has gold only where a child implies it: it could never be found wrong."""
    gold = encode(scheme, reports)
    columns = {key: gold[:, column] for column, key in enumerate(scheme.by_key)}
    assessed_below = {key: np.zeros(len(gold), dtype=bool) for key in [None, *scheme.by_key]}
    for label in reversed(scheme.tree):
        own, below = columns[label.key], assessed_below[label.key]
        assessed_below[label.parent] |= below | (own != NOT_ASSESSED)
        negative = [place for place, state in enumerate(label.states) if state in (ABSENT, UNMENTIONED)]
        if (below & (own == NOT_ASSESSED)).any() and not np.isin(own, negative).any():
            own[:] = NOT_ASSESSED
    return gold


def is_positive(label: Label, state: str) -> bool:
    """Whether the headline figures count this state."""
    return label.kind == "choice" or state == PRESENT


def positives(scheme: Scheme, states: States) -> States:
    """The states that the headline figures count, with `NOT_ASSESSED` in place of the others."""
    is_choice = np.array([label.kind == "choice" for label in scheme.labels], dtype=bool)
    # `present` is the first state of a finding and of a flag.
    return np.where(is_choice | (states == 0), states, NOT_ASSESSED).astype(np.int16)


@dataclass(frozen=True)
class Sample:
    scheme: Scheme
    gold: States
    predicted: States
    rules: States | None = None
    # How many of the archive's reports each one stands for. None: one each.
    weights: Floats | None = None
    # A report without a patient counts as a patient of its own.
    patients: Sequence[str] | None = None

    @classmethod
    def of(
        cls,
        scheme: Scheme,
        gold: Iterable[Labels],
        predicted: Iterable[Labels],
        rules: Iterable[Labels] | None = None,
        *,
        weights: Sequence[float] | Floats | None = None,
        patients: Sequence[str] | None = None,
    ) -> Self:
        return cls(
            scheme,
            encode_gold(scheme, gold),
            encode(scheme, predicted),
            None if rules is None else encode(scheme, rules),
            None if weights is None else np.array(weights, dtype=float),
            patients,
        )

    def __len__(self) -> int:
        return len(self.gold)

    def errors(self) -> Mask:
        """The answers that the headline figures count as wrong."""
        differ = positives(self.scheme, self.gold) != positives(self.scheme, self.predicted)
        return np.asarray(differ & (self.gold != NOT_ASSESSED))
