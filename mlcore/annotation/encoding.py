"""Labels and predictions as arrays: a state is its index in `label.states`, and a probability a column."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise, repeat

import numpy as np
from numpy.typing import NDArray

from mlcore.annotation.annotation import ABSTAINS, NOT_ASSESSED
from mlcore.scheme import Label, Scheme, propagate

Floats = NDArray[np.floating]
Rows = NDArray[np.intp]
States = NDArray[np.int16]
Mask = NDArray[np.bool_]

# In every kind that has it.
PRESENT_INDEX = 0
_ANSWERS_REMEMBERED = 20_000


class LabelEncoder:
    """Where each label and state of a scheme lies in the arrays. A number has no place there."""

    def __init__(self, scheme: Scheme) -> None:
        self.scheme = scheme = scheme.classified
        self.labels = scheme.labels
        self.place = {label.key: place for place, label in enumerate(self.labels)}
        edges = [0, *accumulate(len(label.states) for label in self.labels)]
        self.columns = [slice(start, stop) for start, stop in pairwise(edges)]
        self.starts, self.width = np.array(edges[:-1], dtype=np.intp), edges[-1]
        self._codes = [_codes(label) for label in self.labels]
        self._names = [(label.key, label.states) for label in self.labels]
        self.defaults = np.array(self.encode(scheme.defaults()), dtype=np.int16)
        self.has_presence = np.array([label.HAS_PRESENCE for label in self.labels], dtype=bool)
        self.tells_denial = np.array([label.TELLS_DENIAL_FROM_SILENCE for label in self.labels], dtype=bool)
        self._values = [label for label in self.labels if not label.HAS_PRESENCE]
        self._positive = self._table(lambda label: label.positives)
        self._asserted = self._table(lambda label: label.assertions if label.HAS_PRESENCE else ())
        self._propagated: dict[bytes, list[int]] = {}
        self._negative = self._table(lambda label: {*label.states} - {*label.assertions})

    def _table(self, states_of: Callable[[Label], Collection[str]]) -> Mask:
        """Labels by states, with three more columns for the negative indices."""
        most = max((len(label.states) for label in self.labels), default=0)
        table = np.zeros((len(self.labels), most + 3), dtype=bool)
        for place, label in enumerate(self.labels):
            table[place, : len(label.states)] = [state in states_of(label) for state in label.states]
        return table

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

    def chance_it_applies(self, label: Label, probabilities: Floats) -> Floats | int:
        """For each report, the probability that the parent which a value describes is present."""
        if label.parent is None or label.HAS_PRESENCE:
            return 1
        return probabilities[:, self.starts[self.place[label.parent]] + PRESENT_INDEX]

    def encode(self, labels: Mapping[str, str | None]) -> list[int]:
        """Keys and states that the scheme lacks count as not assessed."""
        return list(map(dict.get, self._codes, map(labels.get, self.place), repeat(NOT_ASSESSED)))

    def decode(self, states: States) -> dict[str, str]:
        pairs = zip(self._names, states.tolist(), strict=True)
        return {key: names[state] for (key, names), state in pairs if state >= 0}

    def encode_all(self, reports: Iterable[Mapping[str, str | None]]) -> States:
        """Reports by labels."""
        rows = [self.encode(labels) for labels in reports]
        return np.array(rows, dtype=np.int16).reshape(len(rows), len(self.labels))

    def encode_votes(self, votes: Iterable[Mapping[str, str | None]]) -> States:
        """A vote abstains on a key that it lacks. With None it leaves the label empty."""
        votes = list(votes)
        states = self.encode_all(votes)
        abstains = np.array([[key not in vote for key in self.place] for vote in votes], dtype=bool)
        states[abstains.reshape(states.shape)] = ABSTAINS
        return states

    def encode_gold(self, gold: Iterable[Mapping[str, str | None]]) -> States:
        """A value under a parent that is not present, as an older scheme may leave it, is not assessed."""
        states = self.encode_all(gold)
        for label in self._values:
            if label.parent:
                not_asked = states[:, self.place[label.parent]] > PRESENT_INDEX
                states[not_asked, self.place[label.key]] = NOT_ASSESSED
        return states

    def propagated(self, states: States, rules: States) -> States:
        """Make predicted states obey the tree. Rows equal to `rules` do so already."""
        if not any(label.parent for label in self.labels):
            return states
        changed = np.flatnonzero((states != rules).any(axis=1))
        if len(done := self._propagated) > _ANSWERS_REMEMBERED:
            done = self._propagated = {}
        result = states.copy()
        for row in changed:
            if (key := states[row].tobytes()) not in done:
                done[key] = self.encode(self._propagate(self.decode(states[row])))
            result[row] = done[key]
        return result

    def _propagate(self, labels: dict[str, str]) -> dict[str, str]:
        # A learner has a best option for every report, which must not make the parent present.
        values = [(label, labels.pop(label.key)) for label in self._values if label.key in labels]
        labels = propagate(self.scheme, labels)
        return labels | {label.key: value for label, value in values if label.applies(labels)}

    def is_positive(self, states: States) -> Mask:
        """Where the headline figures count the state."""
        return self._positive[np.arange(len(self.labels)), states]

    def is_asserted(self, states: States) -> Mask:
        """Where something is present or uncertain."""
        return self._asserted[np.arange(len(self.labels)), states]

    def differ(self, first: States, second: States) -> Mask:
        """Where two answers differ by more than `absent` against `unmentioned`."""
        places = np.arange(len(self.labels))
        both_negative = self._negative[places, first] & self._negative[places, second]
        return np.asarray((first != second) & ~both_negative)


def _codes(label: Label) -> dict[str | None, int]:
    codes: dict[str | None, int] = {state: index for index, state in enumerate(label.states)}
    # Gold from the time when the label was of another kind still counts.
    return codes | {alias: codes[state] for alias, state in label.aliases.items()}


@dataclass(frozen=True)
class Predictions:
    """A model's labels and probabilities beside the rules' labels, one row a report."""

    label_encoder: LabelEncoder
    states: States
    rule_states: States
    # A column for each state of each label, in the scheme's order.
    # A choice's probabilities assume that its parent is present.
    probabilities: Floats

    def __len__(self) -> int:
        return len(self.states)

    def only(self, rows: Rows) -> "Predictions":
        return Predictions(
            self.label_encoder, self.states[rows], self.rule_states[rows], self.probabilities[rows]
        )

    def labels(self, row: int) -> dict[str, str]:
        return self.label_encoder.decode(self.states[row])

    def rule_labels(self, row: int) -> dict[str, str]:
        return self.label_encoder.decode(self.rule_states[row])

    def state_probabilities(self, row: int) -> dict[str, dict[str, float]]:
        """Label key -> state -> probability."""
        values = self.probabilities[row].tolist()
        return {
            label.key: dict(zip(label.states, values[columns], strict=True))
            for label, columns in zip(self.label_encoder.labels, self.label_encoder.columns, strict=True)
        }
