"""One fitted model or an ensemble, with the calibration and thresholds that turn logits into labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import log_softmax, softmax

from mlcore.annotation import NOT_ASSESSED, PRESENT_INDEX, Floats, LabelEncoder, Rows, States
from mlcore.classify.corpus import Corpus
from mlcore.classify.learner import Classifier
from mlcore.evaluation.counts import Counts

# The probability from which an answer may become an automatic label.
CONFIDENT = 0.9
_TEMPERATURE_BOUNDS = (0.25, 4.0)
# The price, in nats, of a temperature that is off by a factor of e from the learner's own.
_TEMPERATURE_PRIOR = 10.0
# Kept small: actively picked gold can lack a kind of report that is common just beyond the threshold.
_SHIFTS = (0.5, -0.5)
# A threshold moves only for a gain of this many standard errors.
_CONVINCING = 2.5


@dataclass(frozen=True)
class Calibration:
    # For each label: what its logits are multiplied by, and what is added to `present` when deciding.
    inverse_temperature: Floats
    threshold_shift: Floats

    @classmethod
    def none(cls, encoder: LabelEncoder) -> Self:
        count = len(encoder.labels)
        return cls(np.ones(count, dtype=np.float32), np.zeros(count, dtype=np.float32))

    def apply(self, encoder: LabelEncoder, logits: Floats) -> tuple[States, Floats]:
        states = np.empty((len(logits), len(encoder.labels)), dtype=np.int16)
        probabilities = np.empty_like(logits)
        for place, columns in enumerate(encoder.columns):
            scaled = logits[:, columns] * self.inverse_temperature[place]
            probabilities[:, columns] = softmax(scaled, axis=1)
            scaled[:, PRESENT_INDEX] += self.threshold_shift[place]
            states[:, place] = scaled.argmax(axis=1)
        return states, probabilities


@dataclass(frozen=True, eq=False)
class Ensemble:
    members: Sequence[Classifier]
    calibration: Calibration

    @classmethod
    def plain(cls, classifier: Classifier, encoder: LabelEncoder) -> Self:
        return cls([classifier], Calibration.none(encoder))

    def answer(self, corpus: Corpus, rows: Rows) -> tuple[States, Floats]:
        """The majority's states, not yet propagated, and the mean probabilities."""
        encoder = corpus.label_encoder
        answers = (self.calibration.apply(encoder, member.logits(corpus, rows)) for member in self.members)
        if len(self.members) == 1:
            return next(answers)
        votes, mean = np.zeros((2, len(rows), encoder.width), dtype=np.float32)
        for states, probabilities in answers:
            votes[np.arange(len(rows))[:, None], encoder.starts + states] += 1
            mean += probabilities / len(self.members)
        # A probability is under one vote, so it only breaks ties.
        votes += mean / 2
        majority = np.column_stack([votes[:, columns].argmax(axis=1) for columns in encoder.columns])
        return majority.astype(np.int16), mean


def calibrate(encoder: LabelEncoder, logits: Floats, targets: States) -> Calibration:
    calibration = Calibration.none(encoder)
    read = [
        (logits[assessed, columns], answers[assessed])
        for columns, answers, assessed in zip(
            encoder.columns, targets.T, targets.T != NOT_ASSESSED, strict=True
        )
    ]
    for places in encoder.families:
        family_logits, answers = (
            np.concatenate(part) for part in zip(*(read[p] for p in places), strict=True)
        )
        calibration.inverse_temperature[places] = _inverse_temperature(family_logits, answers)
    for place, (label_logits, answers) in enumerate(read):
        if encoder.labels[place].HAS_PRESENCE:
            scaled = label_logits * calibration.inverse_temperature[place]
            calibration.threshold_shift[place] = _threshold_shift(scaled, answers)
    return calibration


def _inverse_temperature(logits: Floats, answers: States) -> float:
    """Temperature scaling."""
    # Here, so that scoring does not wait for it to load.
    from scipy.optimize import minimize_scalar

    def loss(scale: float) -> float:
        likelihood = log_softmax(scale * logits.astype(float), axis=1)[np.arange(len(answers)), answers]
        return float(_TEMPERATURE_PRIOR * np.log(scale) ** 2 - likelihood.sum())

    return float(minimize_scalar(loss, bounds=_TEMPERATURE_BOUNDS, options={"xatol": 0.01}).x)


def _threshold_shift(logits: Floats, answers: States) -> float:
    """The shift of the threshold that most convincingly raises the F1 of `present`."""
    lead = logits[:, PRESENT_INDEX] - logits[:, PRESENT_INDEX + 1 :].max(axis=1)
    truth, said = answers == PRESENT_INDEX, lead > 0
    # Saying `present` raises F1 where it is right more than F1 / 2 of the time.
    break_even = max(Counts(truth.sum(), said.sum(), (truth & said).sum()).f1 / 2, 0.2)
    best, best_score = 0.0, _CONVINCING
    for shift in _SHIFTS:
        changed = (lead + shift > 0) != said
        gain = np.sign(shift) * (truth[changed] - break_even).sum()
        score = gain / np.sqrt((changed.sum() + 1) * break_even * (1 - break_even))
        if score > best_score:
            best, best_score = shift, score
    return best
