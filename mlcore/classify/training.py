"""Trains and cross-validates an ensemble, and judges it against the rules and the last model."""

from dataclasses import dataclass

import numpy as np

from mlcore.annotation import NOT_ASSESSED, Floats, Mask, Rows, States
from mlcore.classify.config import TrainingConfig
from mlcore.classify.ensemble import Ensemble, calibrate
from mlcore.classify.learner import Dataset, Learner
from mlcore.classify.recipes import Recipe
from mlcore.classify.rule_trust import has_terms
from mlcore.classify.splits import FOLDS, stratified_folds
from mlcore.classify.votes import leading
from mlcore.progress import Progress, part_of

# Labels share what they learn, so the record over all labels counts as this many reports for each.
_SHARED_EVIDENCE = 3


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
    fits = len(held_out) + (not is_ensemble)
    steps = (part_of(progress, number / fits, (number + 1) / fits) for number in range(fits))
    members, logits = [], np.zeros((len(gold), encoder.width), dtype=np.float32)
    for fold in held_out:
        member = recipe.teach(learner, np.flatnonzero(folds != fold), next(steps))
        logits[folds == fold] = member.logits(gold.corpus, gold.rows[folds == fold])
        if is_ensemble:
            members.append(member)
    if not is_ensemble:
        members.append(recipe.teach(learner, np.arange(len(gold)), next(steps)))
    checked = np.flatnonzero(np.isin(folds, held_out))
    calibration = calibrate(encoder, logits[checked], gold.targets[checked])
    return CrossValidated(
        Ensemble(members, calibration), gold.only(checked), *calibration.apply(encoder, logits[checked])
    )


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
