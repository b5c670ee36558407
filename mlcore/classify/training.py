"""Trains and cross-validates an ensemble, and judges it against the rules and the last model."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np
from threadpoolctl import threadpool_limits

from mlcore.annotation import NOT_ASSESSED, Floats, Mask, Rows, States
from mlcore.classify.config import TrainingConfig
from mlcore.classify.ensemble import Ensemble, calibrate
from mlcore.classify.learner import Classifier, Dataset, Learner
from mlcore.classify.linear.learner import LinearLearner
from mlcore.classify.recipes import Recipe
from mlcore.classify.rule_trust import has_terms
from mlcore.classify.splits import FOLDS, stratified_folds
from mlcore.classify.votes import leading
from mlcore.progress import Progress, part_of, silent

# Labels share what they learn, so the record over all labels counts as this many reports for each.
_SHARED_EVIDENCE = 3
# Of the reports that a linear fit learns from.
_WORTH_THREADS, _MOST_THREADS = range(2000, 7000), 3


@dataclass(frozen=True)
class CrossValidated:
    ensemble: Ensemble
    # The gold reports that were cross-validated, with the answers of a model that did not see them.
    checked: Dataset
    states: States
    probabilities: Floats


def fit_ensemble(
    learner: Learner, gold: Dataset, pool: Rows, config: TrainingConfig, progress: Progress
) -> CrossValidated:
    encoder = gold.corpus.label_encoder
    recipe = Recipe.plan(config.recipe, gold, pool, np.random.default_rng(config.seed))
    folds = stratified_folds(gold, FOLDS, config.seed)
    held_out = np.unique(folds)[: FOLDS if config.ensemble else learner.affordable_folds(len(gold))]
    is_ensemble = config.ensemble and len(held_out) > 1
    lessons = [np.flatnonzero(folds != fold) for fold in held_out] + [np.arange(len(gold))] * (
        not is_ensemble
    )
    members, logits = [], np.zeros((len(gold), encoder.width), dtype=np.float32)
    for fold, member in zip_longest(held_out, _taught(recipe, learner, lessons, progress)):
        if fold is not None:
            logits[folds == fold] = member.logits(gold.corpus, gold.rows[folds == fold])
        if is_ensemble or fold is None:
            members.append(member)
    checked = np.flatnonzero(np.isin(folds, held_out))
    calibration = calibrate(encoder, logits[checked], gold.targets[checked])
    return CrossValidated(
        Ensemble(members, calibration), gold.only(checked), *calibration.apply(encoder, logits[checked])
    )


def _taught(
    recipe: Recipe, learner: Learner, lessons: list[Rows], progress: Progress
) -> Iterator[Classifier]:
    """A model for each set of gold reports, in order."""
    count = len(lessons)
    # A neural network takes every core by itself. Small fits gain nothing, and large ones take much memory.
    if not (isinstance(learner, LinearLearner) and len(recipe.ruled) + len(recipe.gold) in _WORTH_THREADS):
        for at, kept in enumerate(lessons):
            yield recipe.teach(learner, kept, part_of(progress, at / count, (at + 1) / count))
        return
    progress("Training", 0)
    # Each fit limits BLAS too, but would lift the limit under the others as it ends.
    with threadpool_limits(1), ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
        for at, member in enumerate(pool.map(lambda kept: recipe.teach(learner, kept, silent), lessons), 1):
            progress("Training", at / count)
            yield member


def beats_rules(gold: Dataset, checked: Dataset, new: States) -> Mask:
    """The labels that the new model should answer, judged by its answers `new` on `checked`."""
    encoder = gold.corpus.label_encoder
    wins, losses = _duels(checked.targets, new, gold.corpus.rules[checked.rows])
    overall = (wins.sum() - losses.sum()) / (wins.sum() + losses.sum() + 1)
    is_better = wins - losses + _SHARED_EVIDENCE * overall > 0
    # Rules without terms find nothing, so there is nothing to lose once anyone has found something.
    is_found = (gold.is_assessed & (gold.targets != encoder.defaults)).any(axis=0)
    is_found |= leading(gold).any(axis=0)
    chosen: Mask = (is_better & gold.read_labels) | (is_found & ~has_terms(encoder))
    return chosen


def clearly_better(targets: States, last: States, chosen: States) -> Mask:
    """The labels where `last` leads by more than chance. The new model wins a close call."""
    wins, losses = _duels(targets, last, chosen)
    is_better: Mask = wins - losses > 1.5 * np.sqrt(wins + losses)
    return is_better


def _duels(targets: States, first: States, second: States) -> tuple[np.ndarray, np.ndarray]:
    """For each label, how often only `first` is right, and how often only `second`."""
    counts = (targets != NOT_ASSESSED) & (first != second)
    return (counts & (first == targets)).sum(axis=0), (counts & (second == targets)).sum(axis=0)
