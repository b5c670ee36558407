"""The share of reports or patients that have something: the model's count, corrected by a blind sample."""

import math
from bisect import bisect_left
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mlcore.annotation import Floats, Mask, Rows
from mlcore.evaluation.intervals import Estimate
from mlcore.evaluation.strata import Stratum, margin_after, total

YES, NO, UNKNOWN = 1, 0, -1
Answers = NDArray[np.int8]

# Under this many blind readings there is no figure.
FEWEST_BLIND = 20
# With so little unread, the gold alone gives narrow limits.
_NEARLY_ALL_READ = 0.05
# With more than this beyond the blind sample's reach, the limits would say nothing.
_MOST_UNREACHED = 0.2
# With this part of the sample's patients read whole, the others' single reports have little to add.
_MOSTLY_WHOLE = 0.9
# Patients are compared with those who have about as many reports. These start a class.
_REPORTS_A_PATIENT = (2, 3, 4, 5, 7, 10, 15)


@dataclass(frozen=True)
class Evidence:
    """What is known of one yes-or-no question. Each array has an item for each report."""

    # YES, NO or UNKNOWN. For a report that trained the model: the answer of a model that did not see it.
    predicted: Answers
    # YES, NO or UNKNOWN, however the report came to be read.
    gold: Answers
    # For a report of the blind sample, how many reports it stands for, itself among them. Else 0.
    weights: Floats
    # Of being in the blind sample; only their ratios matter. 0: no blind reading speaks for it.
    chances: Floats
    # A number for each patient. For a share of patients, they must run from 0 up.
    patients: Rows
    # How many unread reports each item stands for, which are alike in all of the above. None: one each.
    counts: Rows | None = None

    @classmethod
    def of(
        cls,
        predicted: ArrayLike,
        gold: ArrayLike,
        weights: ArrayLike,
        chances: ArrayLike | None = None,
        patients: ArrayLike | None = None,
    ) -> Self:
        """Without `chances` every report could be drawn, and without `patients` each is a patient."""
        answers = np.asarray(gold, np.int8)
        return cls(
            np.asarray(predicted, np.int8),
            answers,
            np.where(answers == UNKNOWN, 0, np.asarray(weights, float)),
            np.ones(len(answers)) if chances is None else np.asarray(chances, float),
            np.arange(len(answers)) if patients is None else np.asarray(patients, np.intp),
        )

    def only(self, rows: Rows | Mask) -> "Evidence":
        """Of one group of reports, which then rests on its own blind readings."""
        answers, sample = (self.predicted[rows], self.gold[rows]), (self.weights[rows], self.chances[rows])
        return Evidence(
            *answers, *sample, self.patients[rows], None if self.counts is None else self.counts[rows]
        )

    def count(self, is_in: Mask) -> int:
        """The reports that these items stand for."""
        return _count(is_in) if self.counts is None else int(self.counts[is_in].sum())


class Lack(StrEnum):
    """Why a share has no figure."""

    READINGS = "too few blind readings"
    REACH = "too many reports that the blind readings do not speak for"


@dataclass(frozen=True)
class Share:
    """A share with its 95% interval, and what it rests on. Counts are of reports, or else of patients."""

    size: int
    # Those that the model says have it, uncorrected.
    flagged: int
    # Those whose gold settles it, and those of them that have it.
    known: int
    known_with: int
    # In the blind sample.
    blind: int
    # Unread, and beyond the blind sample's reach. The interval allows for none and for all of them.
    unreached: int
    estimate: Estimate | None
    lack: Lack | None
    _strata: tuple[Stratum, ...] = field(default=(), repr=False, compare=False)
    # Per patient, from single reports: the estimate lies midway between the least and the most they allow.
    is_bracketed: bool = False

    def more_for(self, margin: float) -> int:
        """About how many more to draw at random and read blind, for an interval of ± `margin`."""
        if self.estimate and self.estimate.margin <= margin:
            return 0
        unread = self.size - self.known
        needed = bisect_left(
            range(unread), True, key=lambda more: margin_after(self._strata, more) <= margin * self.size
        )
        # A forecast that is already met has been too hopeful.
        return min(max(needed, FEWEST_BLIND - self.blind, math.ceil(self.blind / 10)), unread)


def estimate_share(evidence: Evidence, *, per_patient: bool = False) -> Share:
    """The share of these reports that have it or, `per_patient`, of their patients with any that does.

    The interval holds however poor the model is, and never passes what the gold proves.
    """
    if not per_patient:
        return _share(evidence)
    is_used = np.bincount(evidence.patients) > 0
    evidence = replace(evidence, patients=(np.cumsum(is_used) - 1)[evidence.patients])
    whole = _share(_whole_patients(evidence))
    drawn = len(np.unique(evidence.patients[evidence.weights > 0]))
    if whole.estimate and not whole.unreached and whole.blind >= _MOSTLY_WHOLE * drawn:
        return whole
    bounded = _from_single_reports(evidence, whole)
    if bounded and not (whole.estimate and whole.estimate.margin <= bounded.margin):
        return replace(whole, estimate=bounded, lack=None, is_bracketed=True)
    return whole


def _share(evidence: Evidence) -> Share:
    is_unread, known_with = evidence.gold == UNKNOWN, _count(evidence.gold == YES)
    unread = evidence.count(is_unread)
    size = unread + _count(~is_unread)
    blind, unreached = _count(evidence.weights > 0), evidence.count(is_unread & (evidence.chances == 0))
    strata = _strata(evidence, np.ones(size) if evidence.counts is None else evidence.counts.astype(float))
    lack = _lack(evidence) if unread > _NEARLY_ALL_READ * size or not size else None
    estimate = None
    if not lack:
        found = total(strata) if blind >= FEWEST_BLIND else Estimate(total(strata).value, 0, unread)
        estimate = _within(found, known_with, 0, unread, size)
    flagged = evidence.count(evidence.predicted == YES)
    return Share(size, flagged, size - unread, known_with, blind, unreached, estimate, lack, strata)


def _count(mask: Mask) -> int:
    return int(np.count_nonzero(mask))


def _lack(evidence: Evidence) -> Lack | None:
    if _count(evidence.weights > 0) < FEWEST_BLIND:
        return Lack.READINGS
    is_unreached = (evidence.gold == UNKNOWN) & (evidence.chances == 0)
    share = evidence.count(is_unreached) / evidence.count(np.ones_like(is_unreached))
    return Lack.REACH if share > _MOST_UNREACHED else None


def _within(count: Estimate, base: float, least: float, most: float, size: int) -> Estimate:
    return Estimate(
        *(float(base + min(max(it, least), most)) / size for it in (count.value, count.low, count.high))
    )


def _strata(evidence: Evidence, worth: Floats) -> tuple[Stratum, ...]:
    """The unread reports by the model's answer. Each counts as its `worth`."""
    is_unread, is_reached = evidence.gold == UNKNOWN, evidence.chances > 0
    blind = np.flatnonzero(evidence.weights)
    chosen = np.flatnonzero(~is_unread & (evidence.weights == 0))
    sampled, patients = np.unique(evidence.patients[blind], return_inverse=True)
    # A blind report is known itself, so it speaks only for the others.
    weights = np.maximum(evidence.weights[blind] - 1, 0) * worth[blind]
    weights_with, nobody = weights * (evidence.gold[blind] == YES), np.zeros(len(sampled))
    overall = float(weights_with.sum() / weights.sum()) if weights.any() else 0.5

    def stratum(is_in: Mask, guess: float) -> Stratum:
        unread, own = is_in & is_unread & is_reached, chosen[is_in[chosen]]
        size = float(worth @ unread)
        # A report that was read before the sample grew had less chance, and is spoken for that much less.
        usual = (worth * evidence.chances) @ unread / size if size else 1
        part = np.minimum(evidence.chances[own] / usual, 1) * worth[own]
        return Stratum(
            size,
            float(part.sum()),
            float(part @ (evidence.gold[own] == YES)),
            np.bincount(patients, weights * is_in[blind], len(sampled)).astype(float),
            np.bincount(patients, weights_with * is_in[blind], len(sampled)).astype(float),
            guess,
        )

    answered = {answer: evidence.predicted == answer for answer in (YES, NO, UNKNOWN)}
    apart = {it: stratum(is_in, overall if it == UNKNOWN else it) for it, is_in in answered.items()}
    strata = [it for it in apart.values() if it.unread]
    if apart[YES].readings and apart[YES].rate < 0.5:
        # A model that is mostly wrong may only split the sample.
        pooled = [stratum(~answered[UNKNOWN], overall), apart[UNKNOWN]]
        strata = min(strata, [it for it in pooled if it.unread], key=lambda them: total(them).margin)
    if (is_beyond := is_unread & ~is_reached).any():
        for answer, is_in in answered.items():
            if size := float(worth @ (is_in & is_beyond)):
                strata.append(Stratum(size, 0, 0, nobody, nobody, apart[answer].rate))
    return tuple(strata)


def _by_patient(evidence: Evidence, values: Floats | Mask | None = None) -> Floats:
    return np.asarray(np.bincount(evidence.patients, values), float)


def _any(evidence: Evidence, answers: Answers) -> Answers:
    has, may_have = (_by_patient(evidence, answers == it) > 0 for it in (YES, UNKNOWN))
    return np.select([has, may_have], [YES, UNKNOWN], NO).astype(np.int8)


def _whole_patients(evidence: Evidence) -> Evidence:
    """The sample is the patients whose reports are all read.

    One positive report would settle a patient sooner, but to count those alone would favour them.
    """
    reports, blind = _by_patient(evidence), _by_patient(evidence, evidence.weights > 0)
    chances = _by_patient(evidence, evidence.chances) / reports
    is_whole = (blind > 0) & (_by_patient(evidence, evidence.gold == UNKNOWN) == 0)
    weights = np.where(is_whole, _by_patient(evidence, evidence.weights) / np.maximum(blind, 1), 0)
    # Patients with few reports are finished first, and are the less likely to have anything.
    classes = np.searchsorted(_REPORTS_A_PATIENT, reports, side="right")
    drawn, stood_for = np.bincount(classes, blind > 0), np.bincount(classes, weights)
    weights *= (np.bincount(classes, chances > 0) / np.maximum(stood_for, 1))[classes]
    chances[((drawn > 0) & (stood_for == 0))[classes]] = 0
    answers = _any(evidence, evidence.predicted), _any(evidence, evidence.gold)
    return Evidence.of(*answers, np.where(is_whole, np.maximum(weights, 1), 0), chances)


def _from_single_reports(evidence: Evidence, whole: Share) -> Estimate | None:
    """Single reports cannot tell whether the model's errors fall on few patients or many. Allow for both."""
    if _lack(evidence):
        return None
    is_flagged, patients = evidence.predicted == YES, evidence.patients
    reports, flagged = _by_patient(evidence), _by_patient(evidence, is_flagged)
    # At least: each patient is shared out among their flagged reports, or without any among them all.
    shared = np.where(flagged[patients] > 0, is_flagged, 1) / np.where(flagged, flagged, reports)[patients]
    # At most: a flagged patient with several reports has it, and every other report is a new patient.
    is_granted = (flagged > 0) & (reports > 1)
    least = _reports_with(evidence, shared)
    most = _reports_with(evidence, 1.0 - is_granted[patients], _count(is_granted))
    value = (least.value + min(most.value, whole.size)) / 2
    found = Estimate(value, min(least.low, value), max(most.high, value))
    return _within(found, 0, whole.known_with, whole.known_with + whole.size - whole.known, whole.size)


def _reports_with(evidence: Evidence, worth: Floats, beside: float = 0) -> Estimate:
    known, unread = beside + float(worth @ (evidence.gold == YES)), total(_strata(evidence, worth))
    return Estimate(known + unread.value, known + unread.low, known + unread.high)
