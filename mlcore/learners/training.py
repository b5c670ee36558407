"""Trains a committee, and cross-validates it on the same gold."""

from dataclasses import dataclass

import numpy as np

from mlcore.learners.calibration import calibrate
from mlcore.learners.committee import Committee
from mlcore.learners.config import TrainingConfig
from mlcore.learners.folds import FOLDS, stratified_folds
from mlcore.learners.interface import Learner, Lesson
from mlcore.learners.layout import Floats, Rows, States
from mlcore.learners.progress import Progress, part_of
from mlcore.learners.recipes import Course


@dataclass(frozen=True)
class Training:
    committee: Committee
    # The gold reports that were cross-validated, with the answers of a model that did not see them.
    checked: Lesson
    states: States
    probabilities: Floats


def fit_committee(
    learner: Learner, gold: Lesson, pool: Rows, config: TrainingConfig, progress: Progress
) -> Training:
    layout = gold.corpus.layout
    course = Course.plan(config.recipe, gold, pool, np.random.default_rng(config.seed))
    folds = stratified_folds(gold, FOLDS, config.seed)
    held_out = np.unique(folds)[: FOLDS if config.ensemble else learner.affordable_folds(len(gold))]
    is_ensemble = config.ensemble and len(held_out) > 1
    fits = len(held_out) + (not is_ensemble)
    steps = (part_of(progress, number / fits, (number + 1) / fits) for number in range(fits))
    members, logits = [], np.zeros((len(gold), layout.width), dtype=np.float32)
    for fold in held_out:
        member = course.teach(learner, np.flatnonzero(folds != fold), next(steps))
        logits[folds == fold] = member.logits(gold.corpus, gold.rows[folds == fold])
        if is_ensemble:
            members.append(member)
    if not is_ensemble:
        members.append(course.teach(learner, np.arange(len(gold)), next(steps)))
    checked = np.flatnonzero(np.isin(folds, held_out))
    calibration = calibrate(layout, logits[checked], gold.targets[checked])
    return Training(
        Committee(members, calibration), gold.only(checked), *calibration.apply(layout, logits[checked])
    )
