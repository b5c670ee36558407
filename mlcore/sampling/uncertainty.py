"""How unsure the model is of each label in each report, measured by modAL."""

import builtins
from collections.abc import Callable, Sequence
from functools import cache
from importlib.machinery import SourceFileLoader
from importlib.metadata import distribution
from types import ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from mlcore.annotation import Floats, LabelEncoder


class _Scored:
    """Stands in for the classifier that modAL expects: its "samples" are their own probabilities."""

    def predict_proba(self, probabilities: Floats) -> Floats:
        return probabilities


@cache
def _modal() -> ModuleType:
    """modAL's uncertainty module alone. Its package loads torch, which costs seconds and 200 MB a round."""
    path = str(distribution("modAL-python").locate_file("modAL/uncertainty.py"))
    loader = SourceFileLoader("modAL.uncertainty", path)
    module = ModuleType(loader.name)
    vars(module)["__builtins__"] = vars(builtins) | {"__import__": _import_all_but_modal}
    loader.exec_module(module)
    return module


def _import_all_but_modal(name: str, scope: Any, local: Any, names: Sequence[str], level: int) -> Any:
    """The measures need nothing that the module takes from the rest of its package."""
    if name.startswith("modAL"):
        return SimpleNamespace(**dict.fromkeys(names, object))
    return __import__(name, scope, local, names, level)


_MEASURES: dict[str, Callable[[Floats], Floats]] = {
    "mammobert": lambda probabilities: _modal().classifier_uncertainty(_Scored(), probabilities),
    "entropy": lambda probabilities: _modal().classifier_entropy(_Scored(), probabilities),
    "margin": lambda probabilities: 1 - _modal().classifier_margin(_Scored(), probabilities),
}


def uncertainty(encoder: LabelEncoder, probabilities: Floats, strategy: str) -> Floats:
    """Reports by labels. A choice counts as far as its parent is likely to be present."""
    unsure = np.zeros((len(probabilities), len(encoder.labels)), dtype=np.float32)
    for place, (label, columns) in enumerate(zip(encoder.labels, encoder.columns, strict=True)):
        states = probabilities[:, columns]
        if label.TELLS_DENIAL_FROM_SILENCE:
            # Whether a finding is denied or just not mentioned is not worth a radiologist's minute.
            asserts = np.isin(label.states, label.assertions)
            states = np.column_stack([states[:, asserts], states[:, ~asserts].sum(axis=1)])
        unsure[:, place] = _MEASURES[strategy](states)
        unsure[:, place] *= encoder.chance_it_applies(label, probabilities)
    return unsure.clip(0)
