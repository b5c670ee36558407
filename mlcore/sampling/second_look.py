"""Finds, among an earlier round's predictions, the reports that a new model should look at first."""

from collections.abc import Iterable

import numpy as np

from mlcore.annotation import NOT_ASSESSED, Floats, Mask, Predictions, Rows
from mlcore.sampling.uncertainty import uncertainty

# A report's chance goes by this power of its doubt. To take the most doubtful outright would take many
# copies of the one wording that readers have just settled.
_POWER = 3


def shortlist(
    pieces: Iterable[tuple[Rows, Predictions, Mask]], count: int, random: np.random.Generator
) -> list[int]:
    """Up to `count` reports: half by their doubt in all, and half evenly by each label's and as unfamiliar.

    A piece gives some reports' numbers, their predictions, and which are unfamiliar. One is held at a time.
    """
    numbers, lots = np.empty(0, dtype=np.intp), None
    for own, predictions, is_unfamiliar in pieces:
        doubt = _doubt(predictions)
        weights = np.column_stack([doubt.sum(axis=1), doubt, is_unfamiliar]).astype(float) ** _POWER
        # The largest lots are a sample without replacement, by weight.
        drawn = weights / random.standard_exponential((len(own), 1))
        numbers, lots = np.append(numbers, own), drawn if lots is None else np.vstack([lots, drawn])
        others = lots.shape[1] - 1
        is_kept = np.zeros(len(numbers), dtype=bool)
        for column, most in zip(lots.T, [count // 2, *[max(count // 2 // others, 1)] * others], strict=True):
            best = np.argpartition(-column, min(most, len(column) - 1))[:most]
            is_kept[best[column[best] > 0]] = True
        numbers, lots = numbers[is_kept], lots[is_kept]
    return sorted(numbers.tolist())


def _doubt(predictions: Predictions) -> Floats:
    encoder, states = predictions.label_encoder, predictions.states
    doubt: Floats = uncertainty(encoder, predictions.probabilities, "mammobert") * (states != NOT_ASSESSED)
    return np.where(encoder.differ(states, predictions.rule_states), 2 * doubt, doubt)
