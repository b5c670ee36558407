"""How often the 95% interval of a prevalence holds the archive's true share, in simulated studies.

python -m benchmarks.prevalence.coverage [--studies 1000] [--seed 0]
"""

import argparse
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from mlcore.annotation import Floats, Mask, Rows
from mlcore.evaluation import UNKNOWN, Evidence, estimate_share


@dataclass(frozen=True)
class Study:
    share: float = 0.2
    # The model's chance of flagging a report that has the finding, and one that has not.
    sensitivity: float = 0.9
    false_alarms: float = 0.01
    reports: int = 6000
    blind: int = 300
    # Read for training. They are picked among the model's errors and the true findings.
    chosen: int = 200
    # On average. A patient's reports mostly share their finding, and the model's error on it.
    reports_a_patient: float = 1
    per_patient: bool = False
    draws_whole_patients: bool = True
    # The part of the evaluation set that has been read.
    read: float = 1
    # A second draw, after the chosen readings: the size, and how much likelier a flagged report is.
    enlarged: int = 0
    favour: float = 1
    # Only a group of this part of the archive is estimated. The model misses half its findings.
    group: float = 1
    # This part came after the draw, with three times the findings, none of which the model sees.
    late: float = 0


_RARE = Study(share=0.01, false_alarms=0.001)
_USELESS = Study(sensitivity=0.3, false_alarms=0.3)
_PATIENTS = Study(share=0.1, reports_a_patient=4, blind=400)
_PER_PATIENT = replace(_PATIENTS, per_patient=True)
STUDIES = {
    "Common (20%), good model": Study(),
    "Common, useless model": _USELESS,
    "Common, model finds nothing": Study(sensitivity=0, false_alarms=0),
    "Rare (1%), good model": _RARE,
    "Rare, model finds 40%": replace(_RARE, share=0.017, sensitivity=0.4),
    "Rare, useless model": replace(_RARE, sensitivity=0.1, false_alarms=0.1),
    "Very rare (0.2%)": replace(_RARE, share=0.002, sensitivity=0.6),
    "Small archive, a third chosen": Study(reports=1200, chosen=400, sensitivity=0.6),
    "Weighted, rare": replace(_RARE, blind=150, enlarged=150, favour=40),
    "Weighted, common": Study(blind=100, enlarged=300, favour=10),
    "Weighted, useless model": replace(_USELESS, blind=100, enlarged=300, favour=10),
    "Enlarged late, half read": Study(reports=2000, blind=100, enlarged=400, chosen=300, read=0.5),
    "Four reports a patient": _PATIENTS,
    "Four a patient, rare": replace(_PATIENTS, share=0.02, false_alarms=0.002),
    "Four a patient, useless model": replace(_PATIENTS, sensitivity=0.3, false_alarms=0.3),
    "Ten a patient": replace(_PATIENTS, reports_a_patient=10, sensitivity=0.7),
    "Per patient": _PER_PATIENT,
    "Per patient, rare": replace(_PER_PATIENT, share=0.02, false_alarms=0.002),
    "Per patient, useless model": replace(_PER_PATIENT, sensitivity=0.3, false_alarms=0.3),
    "Per patient, 70% read": replace(_PER_PATIENT, read=0.7),
    "Per patient, weighted": replace(_PER_PATIENT, enlarged=200, favour=10),
    "Per patient, single reports drawn": replace(_PER_PATIENT, draws_whole_patients=False),
    "A group where the model is worse": Study(group=0.15),
    "Such a group, rare": replace(_RARE, share=0.03, group=0.15),
    "Such a group, per patient": replace(_PER_PATIENT, group=0.3),
    "A tenth imported after the draw": Study(share=0.1, late=0.1),
}


class Outcome(NamedTuple):
    with_figure: int
    coverage: float
    # Means, as shares.
    bias: float
    width: float
    # Of the same method without a model.
    width_alone: float


def simulate(study: Study, random: np.random.Generator) -> tuple[Evidence, float]:
    """What the study would know, and the truth."""
    size = study.reports
    patients = np.cumsum(random.random(size) < 1 / study.reports_a_patient, dtype=np.intp)

    def luck() -> Floats:
        return np.where(random.random(size) < 0.8, random.random(size + 1)[patients], random.random(size))

    is_in_group = random.random(size + 1)[patients] < study.group
    is_late = np.arange(size) >= size * (1 - study.late)
    has = luck() < study.share * np.where(is_late, 3, 1)
    sensitivity = np.where(is_in_group & (study.group < 1), 0.5, study.sensitivity) * ~is_late
    flagged = luck() < np.where(has, sensitivity, study.false_alarms)

    early = np.flatnonzero(~is_late)
    units = patients if study.draws_whole_patients else np.arange(size)
    is_drawn = np.zeros(size, bool)
    is_drawn[early[np.argsort(random.random(size + 1)[units[early]])[: study.blind]]] = True
    chances = ~is_late * study.blind / len(early)
    is_free = ~np.isin(patients, patients[is_drawn])
    is_chosen = _pick(is_free * (1 + 5.0 * has + 20 * (has != flagged)), study.chosen, random)
    if study.enlarged:
        may_join = ~np.isin(patients, patients[is_chosen])
        odds = np.where(flagged, study.favour, 1)
        more = np.minimum(study.enlarged * odds / odds[may_join & ~is_drawn].sum(), 1) * may_join
        is_drawn |= random.random(size) < more
        chances += (1 - chances) * more
    is_read = is_drawn & (random.random(size) < study.read)
    weights = np.divide(is_read, chances * study.read, where=is_read, out=np.zeros(size))
    evidence = Evidence.of(flagged, np.where(is_read | is_chosen, has, UNKNOWN), weights, chances, patients)
    return evidence.only(is_in_group), _truth(has[is_in_group], patients[is_in_group], study.per_patient)


def _pick(odds: Floats, count: int, random: np.random.Generator) -> Mask:
    keys = odds / random.exponential(size=len(odds))
    return np.asarray(keys > np.partition(keys, -count - 1)[-count - 1])


def _truth(has: Mask, patients: Rows, per_patient: bool) -> float:
    return len(set(patients[has])) / len(np.unique(patients)) if per_patient else float(has.mean())


def measure(study: Study, studies: int, seed: int) -> Outcome:
    random, found, alone = np.random.default_rng(seed), [], []
    for number in range(studies):
        evidence, truth = simulate(study, random)
        if it := estimate_share(evidence, per_patient=study.per_patient).estimate:
            found.append((it.low - 1e-12 <= truth <= it.high + 1e-12, it.value - truth, it.high - it.low))
        if number % 5 == 0:
            without = replace(evidence, predicted=np.full_like(evidence.predicted, UNKNOWN))
            if it := estimate_share(without, per_patient=study.per_patient).estimate:
                alone.append(it.high - it.low)
    coverage, bias, width = np.mean(found, axis=0).tolist()
    return Outcome(len(found), coverage, bias, width, float(np.mean(alone)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    print("| Study | With a figure | Coverage | Bias, points | Width | Without the model |")
    print("|---|---|---|---|---|---|")
    for title, study in STUDIES.items():
        it = measure(study, given.studies, given.seed)
        points = f"{it.bias * 100:+z.2f} | {it.width * 100:.1f} | {it.width_alone * 100:.1f}"
        print(f"| {title} | {it.with_figure:,} | {it.coverage:.1%} | {points} |", flush=True)


if __name__ == "__main__":
    main()
