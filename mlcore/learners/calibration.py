"""Fits calibration and thresholds on out-of-fold logits. With little gold, both stay where they are."""

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

from mlcore.learners.committee import Calibration
from mlcore.learners.layout import NOT_ASSESSED, PRESENT_INDEX, Floats, Layout, States

_SHARPNESS_BOUNDS = (0.25, 4.0)
# The price, in nats, of a sharpness that is e times what the learner gave.
_SHARPNESS_PRIOR = 10.0
# Kept small: actively picked gold can lack a kind of report that is common just beyond the threshold.
_LEANINGS = (0.5, -0.5)
# A threshold moves only for a gain of this many standard errors.
_CONVINCING = 2.5


def calibrate(layout: Layout, logits: Floats, targets: States) -> Calibration:
    calibration = Calibration.none(layout)
    read = [
        (logits[assessed, columns], answers[assessed])
        for columns, answers, assessed in zip(
            layout.columns, targets.T, targets.T != NOT_ASSESSED, strict=True
        )
    ]
    for places in layout.families:
        family_logits, answers = (
            np.concatenate(part) for part in zip(*(read[p] for p in places), strict=True)
        )
        calibration.sharpness[places] = _sharpness(family_logits, answers)
    for place, (label_logits, answers) in enumerate(read):
        if layout.labels[place].HAS_PRESENCE:
            calibration.leaning[place] = _leaning(label_logits * calibration.sharpness[place], answers)
    return calibration


def _sharpness(logits: Floats, answers: States) -> float:
    """Temperature scaling."""

    def loss(sharpness: float) -> float:
        likelihood = log_softmax(sharpness * logits.astype(float), axis=1)[np.arange(len(answers)), answers]
        return float(_SHARPNESS_PRIOR * np.log(sharpness) ** 2 - likelihood.sum())

    return float(minimize_scalar(loss, bounds=_SHARPNESS_BOUNDS, options={"xatol": 0.01}).x)


def _leaning(logits: Floats, answers: States) -> float:
    """The shift of the threshold that most convincingly raises the F1 of `present`."""
    lead = logits[:, PRESENT_INDEX] - logits[:, PRESENT_INDEX + 1 :].max(axis=1)
    truth, said = answers == PRESENT_INDEX, lead > 0
    # Saying `present` raises F1 where it is right more than F1 / 2 of the time.
    break_even = max((truth & said).sum() / max(truth.sum() + said.sum(), 1), 0.2)
    best, best_score = 0.0, _CONVINCING
    for leaning in _LEANINGS:
        changed = (lead + leaning > 0) != said
        gain = np.sign(leaning) * (truth[changed] - break_even).sum()
        score = gain / np.sqrt((changed.sum() + 1) * break_even * (1 - break_even))
        if score > best_score:
            best, best_score = leaning, score
    return best
