"""Each label as a diagnostic test: sensitivity, specificity and predictive values."""

from dataclasses import dataclass

import numpy as np

from mlcore.annotation import NOT_ASSESSED, Mask
from mlcore.evaluation.counts import StateCounts, resample
from mlcore.evaluation.intervals import Estimate, Figure
from mlcore.evaluation.sample import Sample
from mlcore.evaluation.scores import measures


@dataclass(frozen=True)
class Accuracy:
    """The model on one `present` or option, against every other answer. None: too few."""

    label: str
    state: str
    # Numbers of reports, never weighted.
    true_positives: int
    false_positives: int
    false_negatives: int
    true_negatives: int
    sensitivity: Estimate | None
    specificity: Estimate | None
    ppv: Estimate | None
    npv: Estimate | None
    f1: Estimate | None


def diagnostic_accuracy(sample: Sample, seed: int = 0) -> list[Accuracy]:
    """For the labels that the gold assesses, with the weights and the resamples of `evaluate`."""
    cells = [
        (column, label.states.index(state), label.key, state)
        for column, label in enumerate(sample.scheme.labels)
        for state in label.positives
        if (sample.gold[:, column] != NOT_ASSESSED).any()
    ]
    if not cells:
        return []
    columns, places, keys, states = map(list, zip(*cells, strict=True))
    is_assessed = sample.gold[:, columns] != NOT_ASSESSED
    has, said = sample.gold[:, columns] == places, sample.predicted[:, columns] == places

    def measured(true: Mask, found: Mask) -> tuple[list[Figure], ...]:
        true, found = true & is_assessed, found & is_assessed
        counts = StateCounts(true * 1.0, found[None] * 1.0, (true & found)[None] * 1.0)
        return measures(counts.total(), resample(counts, sample.patients, sample.weights, seed))

    # Specificity and NPV are the recall and the precision of "no".
    (ppv, sensitivity, f1), (npv, specificity, _) = measured(has, said), measured(~has, ~said)
    quarters = has & said, ~has & said, has & ~said, ~has & ~said
    numbers = np.column_stack([(it & is_assessed).sum(axis=0) for it in quarters]).tolist()
    by_cell = zip(keys, states, numbers, sensitivity, specificity, ppv, npv, f1, strict=True)
    return [
        Accuracy(key, state, *counts, *(it.model for it in rest)) for key, state, counts, *rest in by_cell
    ]
