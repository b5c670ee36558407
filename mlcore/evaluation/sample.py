"""Gold and votes side by side, as arrays with a row for each report and a column for each label."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from mlcore.annotation import LEFT_EMPTY, MODEL, NOT_ASSESSED, RULES, Floats, LabelEncoder, Mask, States
from mlcore.scheme import Scheme

Labels = Mapping[str, str]
# As `Annotation.answers`.
Answers = Mapping[str, str | None]


def scorable_gold(scheme: Scheme, reports: Iterable[Answers]) -> States:
    """Encoded gold, less any parent that has gold only where a child implies it: it is never found wrong."""
    scheme, reports = scheme.classified, list(reports)
    gold = LabelEncoder(scheme).encode_gold(reports)
    columns = dict(zip(scheme.by_key, gold.T, strict=True))
    assessed_below = {key: np.zeros(len(gold), dtype=bool) for key in [None, *scheme.by_key]}
    for label in reversed(scheme.tree):
        own, below = columns[label.key], assessed_below[label.key]
        assessed_below[label.parent] |= below | (own != NOT_ASSESSED)
        negative = [place for place, state in enumerate(label.states) if state not in label.assertions]
        if (below & (own == NOT_ASSESSED)).any() and not np.isin(own, negative).any():
            own[:] = NOT_ASSESSED
    for row, answers in enumerate(reports):
        if None in answers.values():
            for key in scheme.unanswered({key: it for key, it in answers.items() if it}) & answers.keys():
                columns[key][row] = LEFT_EMPTY
    return gold


@dataclass(frozen=True)
class Sample:
    """Reports to score: their gold, the model's answers, and those of the voters to compare it with."""

    scheme: Scheme
    gold: States
    predicted: States
    # By name: the rules, and any further voter.
    others: Mapping[str, States] = field(default_factory=dict)
    # How many of the archive's reports each one stands for. None: one each.
    weights: Floats | None = None
    # A report without a patient counts as a patient of its own.
    patients: Sequence[str] | None = None

    def __post_init__(self) -> None:
        # Numbers are scored with the details.
        object.__setattr__(self, "scheme", self.scheme.classified)

    @classmethod
    def of(
        cls,
        scheme: Scheme,
        gold: Iterable[Answers],
        predicted: Iterable[Labels],
        rules: Iterable[Labels] | None = None,
        *,
        further: Mapping[str, Iterable[Mapping[str, str | None]]] | None = None,
        weights: Sequence[float] | Floats | None = None,
        patients: Sequence[str] | None = None,
    ) -> Self:
        """From each report's labels. A voter of `further` abstains on a key that it leaves out."""
        encoder = LabelEncoder(scheme)
        others = {} if rules is None else {RULES: encoder.encode_all(rules)}
        return cls(
            scheme,
            scorable_gold(scheme, gold),
            encoder.encode_all(predicted),
            others | {voter: encoder.encode_votes(votes) for voter, votes in (further or {}).items()},
            None if weights is None else np.array(weights, dtype=float),
            patients,
        )

    def __len__(self) -> int:
        return len(self.gold)

    @property
    def votes(self) -> dict[str, States]:
        """By voter, the model first."""
        return {MODEL: self.predicted, **self.others}

    def errors(self) -> Mask:
        """The model's answers that the headline figures count as wrong."""
        is_positive = LabelEncoder(self.scheme).is_positive
        counts = (is_positive(self.gold) | is_positive(self.predicted)) & (self.gold != NOT_ASSESSED)
        return np.asarray(counts & (self.gold != self.predicted))
