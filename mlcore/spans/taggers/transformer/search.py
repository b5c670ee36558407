"""An Optuna search for the tuning that does best on a part of the gold."""

from collections.abc import Callable, Sequence
from dataclasses import asdict

import optuna
from sklearn.model_selection import GroupShuffleSplit

from mlcore.evaluation.entities import Counts, entity_counts
from mlcore.learners.progress import Progress, part_of
from mlcore.records import Record
from mlcore.spans.taggers.interface import Tagger
from mlcore.spans.taggers.transformer.tuning import Tuning

_VALIDATION_SHARE = 0.2
# Optuna's own ten would make every short search a random one.
_RANDOM_TRIALS = 4

Fit = Callable[[Sequence[Record], Tuning, Progress], Tagger]


def best_tuning(
    fit: Fit, gold: Sequence[Record], usual: Tuning, trials: int, seed: int, progress: Progress
) -> Tuning:
    """The first trial is the usual tuning, which also wins a tie."""
    groups = [record.patient or record.text for record in gold]
    if len(set(groups)) < 2:
        return usual
    parts = next(GroupShuffleSplit(test_size=_VALIDATION_SHARE, random_state=seed).split(gold, groups=groups))
    training, validation = ([gold[at] for at in part] for part in parts)
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    sampler = optuna.samplers.TPESampler(seed=seed, n_startup_trials=_RANDOM_TRIALS)
    study = optuna.create_study(direction="maximize", sampler=sampler)
    study.enqueue_trial(asdict(usual))
    for number in range(trials):
        trial = study.ask()
        tuning = Tuning(
            encoder_rate=trial.suggest_float("encoder_rate", 4e-5, 4e-4, log=True),
            head_rate=trial.suggest_float("head_rate", 5e-4, 8e-3, log=True),
            focus=trial.suggest_float("focus", 0, 2, step=1),
            epochs=trial.suggest_int("epochs", 3, 12),
        )
        tagger = fit(training, tuning, part_of(progress, number / trials, (number + 1) / trials))
        study.tell(trial, _exact_f1(tagger, validation))
    return Tuning(**study.best_params)


def _exact_f1(tagger: Tagger, gold: Sequence[Record]) -> float:
    found = [list(tagged.spans) for tagged in tagger.tag([record.text for record in gold])]
    return sum(entity_counts([record.spans or () for record in gold], found).values(), Counts()).f1
