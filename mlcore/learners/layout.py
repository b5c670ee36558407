"""Labels as arrays: a state is its index in `label.states`, and a probability has a column."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from mlcore.scheme import ABSENT, PRESENT, UNCERTAIN, UNMENTIONED, Label, Scheme, propagate

Floats = NDArray[np.float32]
Rows = NDArray[np.intp]
States = NDArray[np.int16]
Mask = NDArray[np.bool_]

NOT_ASSESSED = -1
# Findings and flags both list `present` first.
PRESENT_INDEX = 0


class Layout:
    """Where each label and state of a scheme lies in the arrays."""

    def __init__(self, scheme: Scheme) -> None:
        self.scheme = scheme
        self.labels = scheme.labels
        self.place = {label.key: place for place, label in enumerate(self.labels)}
        edges = [0, *accumulate(len(label.states) for label in self.labels)]
        self.columns = [slice(start, stop) for start, stop in pairwise(edges)]
        self.starts, self.width = np.array(edges[:-1], dtype=np.intp), edges[-1]
        self._codes = [(label.key, _codes(label)) for label in self.labels]
        self._names = [(label.key, label.states) for label in self.labels]
        self.defaults = np.array(self.encode(scheme.defaults()), dtype=np.int16)
        self._choices = [label for label in self.labels if label.kind == "choice"]

    @cached_property
    def families(self) -> list[list[int]]:
        """The places of the labels, grouped by their states."""
        by_states: dict[tuple[str, ...], list[int]] = {}
        for place, label in enumerate(self.labels):
            by_states.setdefault(label.states, []).append(place)
        return list(by_states.values())

    def of_states(self, probabilities: Floats, states: States) -> Floats:
        """Reports by labels: the probability of each given state, or 1 where there is none."""
        picked = np.take_along_axis(probabilities, self.starts + states, axis=1)
        return np.where(states == NOT_ASSESSED, np.float32(1), picked)

    def encode(self, labels: Mapping[str, str]) -> list[int]:
        """Keys and states that the scheme lacks count as not assessed."""
        return [codes.get(labels.get(key), NOT_ASSESSED) for key, codes in self._codes]

    def decode(self, states: States) -> dict[str, str]:
        pairs = zip(self._names, states.tolist(), strict=True)
        return {key: names[state] for (key, names), state in pairs if state != NOT_ASSESSED}

    def encode_gold(self, gold: Iterable[Mapping[str, str]]) -> States:
        rows = [self.encode(labels) for labels in gold]
        states = np.array(rows, dtype=np.int16).reshape(len(rows), len(self.labels))
        for label in self._choices:
            if label.parent:
                not_asked = states[:, self.place[label.parent]] > PRESENT_INDEX
                states[not_asked, self.place[label.key]] = NOT_ASSESSED
        return states

    def propagated(self, states: States, rules: States) -> States:
        """Make predicted states obey the tree. Rows equal to `rules` do so already."""
        if not any(label.parent for label in self.labels):
            return states
        changed = np.flatnonzero((states != rules).any(axis=1))
        done: dict[bytes, list[int]] = {}
        result = states.copy()
        for row in changed:
            if (key := states[row].tobytes()) not in done:
                done[key] = self.encode(self._propagate(self.decode(states[row])))
            result[row] = done[key]
        return result

    def _propagate(self, labels: dict[str, str]) -> dict[str, str]:
        # A learner has a best option for every report, which must not make the parent present.
        options = [(label, labels.pop(label.key)) for label in self._choices if label.key in labels]
        labels = propagate(self.scheme, labels)
        asked = {
            label.key: option
            for label, option in options
            if not label.parent or labels[label.parent] == PRESENT
        }
        return labels | asked

    def is_positive(self, states: States) -> Mask:
        """Where a finding or a flag is present, or a choice has a value."""
        is_choice = self.defaults == NOT_ASSESSED
        positive: Mask = np.where(is_choice, states != NOT_ASSESSED, states == PRESENT_INDEX)
        return positive

    def differ(self, first: States, second: States) -> Mask:
        """Where two answers differ by more than `absent` against `unmentioned`."""
        is_finding = np.array([label.kind == "finding" for label in self.labels], dtype=bool)
        # In a finding's states these two have the odd indices.
        both_negative = is_finding & (first > 0) & (second > 0) & (first % 2 == 1) & (second % 2 == 1)
        differing: Mask = (first != second) & ~both_negative
        return differing


def _codes(label: Label) -> dict[str | None, int]:
    codes: dict[str | None, int] = {state: index for index, state in enumerate(label.states)}
    if label.kind == "flag":
        # Gold from the time when this label was a finding still counts.
        codes |= {UNMENTIONED: codes[ABSENT], UNCERTAIN: codes[label.uncertain_as]}
    return codes


@dataclass(frozen=True)
class Predictions:
    """One row a report."""

    layout: Layout
    states: States
    rule_states: States
    # A column for each state of each label, in the scheme's order.
    # A choice's probabilities assume that its parent is present.
    probabilities: Floats

    def __len__(self) -> int:
        return len(self.states)

    def only(self, rows: Rows) -> "Predictions":
        return Predictions(self.layout, self.states[rows], self.rule_states[rows], self.probabilities[rows])

    def labels(self, row: int) -> dict[str, str]:
        return self.layout.decode(self.states[row])

    def rule_labels(self, row: int) -> dict[str, str]:
        return self.layout.decode(self.rule_states[row])

    def state_probabilities(self, row: int) -> dict[str, dict[str, float]]:
        """Label key -> state -> probability."""
        values = self.probabilities[row].tolist()
        return {
            label.key: dict(zip(label.states, values[columns], strict=True))
            for label, columns in zip(self.layout.labels, self.layout.columns, strict=True)
        }
