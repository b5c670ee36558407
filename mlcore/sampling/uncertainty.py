"""How unsure the model is of each label in each report, measured by modAL."""

import sys
from collections.abc import Callable
from functools import cache
from importlib import import_module
from types import ModuleType

import numpy as np

from mlcore.learners.layout import PRESENT_INDEX, Floats, Layout


class _Scored:
    """Stands in for the classifier that modAL expects: its "samples" are their own probabilities."""

    def predict_proba(self, probabilities: Floats) -> Floats:
        return probabilities


@cache
def _modal() -> ModuleType:
    """modAL loads torch if it can, which would cost every linear round seconds and 200 MB for nothing."""
    if "torch" in sys.modules:
        return import_module("modAL.uncertainty")
    # These look torch up in `sys.modules` as they load, and cannot cope with the None there.
    for name in ("scipy.stats", "sklearn.ensemble"):
        import_module(name)
    sys.modules["torch"] = None  # type: ignore[assignment]
    try:
        return import_module("modAL.uncertainty")
    finally:
        del sys.modules["torch"]


_MEASURES: dict[str, Callable[[Floats], Floats]] = {
    "mammobert": lambda probabilities: _modal().classifier_uncertainty(_Scored(), probabilities),
    "entropy": lambda probabilities: _modal().classifier_entropy(_Scored(), probabilities),
    "margin": lambda probabilities: 1 - _modal().classifier_margin(_Scored(), probabilities),
}


def uncertainty(layout: Layout, probabilities: Floats, strategy: str) -> Floats:
    """Reports by labels. A choice counts as far as its parent is likely to be present."""
    unsure = np.zeros((len(probabilities), len(layout.labels)), dtype=np.float32)
    for place, (label, columns) in enumerate(zip(layout.labels, layout.columns, strict=True)):
        states = probabilities[:, columns]
        if label.TELLS_DENIAL_FROM_SILENCE:
            # Whether a finding is denied or just not mentioned is not worth a radiologist's minute.
            asserts = np.isin(label.states, label.assertions)
            states = np.column_stack([states[:, asserts], states[:, ~asserts].sum(axis=1)])
        unsure[:, place] = _MEASURES[strategy](states)
        if label.describes_parent and label.parent:
            unsure[:, place] *= probabilities[:, layout.starts[layout.place[label.parent]] + PRESENT_INDEX]
    return unsure.clip(0)
