"""Trains a committee, and cross-validates it on the same gold."""

from dataclasses import dataclass

import numpy as np

from mlcore.learners.calibration import calibrate
from mlcore.learners.committee import Committee
from mlcore.learners.folds import FOLDS, stratified_folds
from mlcore.learners.interface import Learner, Lesson
from mlcore.learners.layout import Floats, Rows, States
from mlcore.learners.linear import LinearLearner
from mlcore.learners.progress import Progress, part_of
from mlcore.learners.recipes import Course
from mlcore.loop.options import check_options
from mlcore.loop.settings import RoundSettings
from mlcore.scheme import Scheme


@dataclass(frozen=True)
class Training:
    committee: Committee
    # The gold reports that were cross-validated, with the answers of a model that did not see them.
    checked: Lesson
    states: States
    probabilities: Floats


def make_learner(scheme: Scheme, settings: RoundSettings) -> Learner:
    """The learner of the report labels. A tagger's name says nothing about them, so they stay linear."""
    check_options(scheme, settings)
    if settings.learner != "transformer" or not scheme.labels:
        return LinearLearner()
    # Imported here so that a linear round never loads torch.
    from mlcore.learners.transformer import TransformerLearner

    return TransformerLearner(scheme, settings)


def fit_committee(
    learner: Learner, gold: Lesson, pool: Rows, settings: RoundSettings, progress: Progress
) -> Training:
    layout = gold.corpus.layout
    course = Course.plan(settings.recipe, gold, pool, np.random.default_rng(settings.seed))
    folds = stratified_folds(gold, FOLDS, settings.seed)
    held_out = np.unique(folds)[: FOLDS if settings.ensemble else learner.affordable_folds(len(gold))]
    is_ensemble = settings.ensemble and len(held_out) > 1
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
