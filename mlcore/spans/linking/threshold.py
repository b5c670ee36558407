"""The score under which a mention is left without a code."""

from collections.abc import Sequence

import numpy as np

# Until enough held-out mentions can speak.
USUAL_THRESHOLD, _FEWEST_TRIALS = 0.8, 30


def choose_threshold(trials: Sequence[tuple[float, bool]]) -> float:
    """From scores and whether each one's code was right: the cut that keeps the most right less wrong."""
    if len(trials) < _FEWEST_TRIALS:
        return USUAL_THRESHOLD
    scores, right = np.array(trials).T
    cuts = np.append(np.unique(scores), np.nextafter(scores.max(), np.inf))[::-1]
    return float(max(cuts, key=lambda cut: (2 * right[scores >= cut] - 1).sum()))
