"""Training a model from records, and loading one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mlcore.errors import Refusal
from mlcore.learners.choosing import beats_rules, clearly_better
from mlcore.learners.corpus import Corpus, read_corpus
from mlcore.learners.folds import groups_of
from mlcore.learners.interface import Learner, Lesson
from mlcore.learners.labeler import Model, digests
from mlcore.learners.layout import NOT_ASSESSED, Mask, Predictions, States
from mlcore.learners.marking import label_share, with_span_model
from mlcore.learners.parents import standing_alone
from mlcore.learners.progress import Progress, part_of, silent
from mlcore.learners.rule_trust import measure_trust
from mlcore.learners.separation import usable
from mlcore.learners.storage import load_model
from mlcore.learners.training import Training, fit_committee, make_learner
from mlcore.loop.settings import RoundSettings
from mlcore.records import Record
from mlcore.scheme import Scheme

__all__ = ["Model", "load_model", "train"]


@dataclass(frozen=True)
class Trained:
    model: Model
    # The gold that was cross-validated, and what the model's recipe says of it out of fold.
    checked: Lesson
    out_of_fold: Predictions


def train(
    scheme: Scheme, records: Sequence[Record], settings: RoundSettings, progress: Progress = silent
) -> Model:
    """Train on the records with labels or spans as gold, and the others as the pool.

    The evaluation set is left out.
    """
    records = [record for record, allowed in zip(records, usable(records), strict=True) if allowed]
    if not records:
        raise Refusal('There is nothing to train on. Give reports that are outside the "test" split.')
    learner = make_learner(scheme, settings)
    corpus = read_corpus(scheme, [record.text for record in records], part_of(progress, 0, 0.1))
    allowed = np.ones(len(records), dtype=bool)
    gold = gold_lesson(corpus, records, allowed)
    learning, share = part_of(progress, 0.1, 1), label_share(scheme, settings)
    model = train_model(learner, gold, allowed, settings, part_of(learning, 0, share)).model
    return with_span_model(model, records, allowed, settings, part_of(learning, share, 1))


def gold_lesson(corpus: Corpus, records: Sequence[Record], allowed: Mask) -> Lesson:
    gold = {row: labels for row in np.flatnonzero(allowed).tolist() if (labels := records[row].labels)}
    targets = corpus.layout.encode_gold(gold.values())
    teaches = (targets != NOT_ASSESSED).any(axis=1)
    rows = np.array(list(gold), dtype=np.intp)[teaches]
    return Lesson(corpus, rows, targets[teaches], groups=groups_of([records[row] for row in rows]))


def train_model(
    learner: Learner,
    gold: Lesson,
    allowed: Mask,
    settings: RoundSettings,
    progress: Progress,
    rival: Model | None = None,
) -> Trained:
    """Train, then give each label to the rules, the new committee or `rival`, whichever labels it best."""
    training = fit_committee(learner, gold, np.flatnonzero(allowed), settings, progress)
    corpus, checked = gold.corpus, training.checked
    chosen = beats_rules(gold, checked, training.states)
    model = Model(
        corpus.layout.scheme,
        training.committee,
        {
            label.key: training.committee
            for label, won in zip(corpus.layout.labels, chosen, strict=True)
            if won
        },
        measure_trust(gold),
        standing_alone(gold),
        seen=digests(corpus.texts[row] for row in gold.rows),
        checked=digests(corpus.texts[row] for row in checked.rows),
        checked_states=training.states,
    )
    out_of_fold = model.score(
        corpus, checked.rows, {training.committee: (training.states, training.probabilities)}
    )
    if rival and len(checked):
        model, out_of_fold = _keep_what_was_better(model, rival, training, out_of_fold)
    return Trained(replace(model, checked_states=out_of_fold.states), checked, out_of_fold)


def _keep_what_was_better(
    model: Model, rival: Model, training: Training, out_of_fold: Predictions
) -> tuple[Model, Predictions]:
    layout = out_of_fold.layout
    last, is_fair = _unseen_answers(rival, training.checked)
    is_better = clearly_better(training.checked.targets[is_fair], last[is_fair], out_of_fold.states[is_fair])
    kept = {key: committee for key, committee in rival.answered_by.items() if is_better[layout.place[key]]}
    if not kept:
        return model, out_of_fold
    from_last = np.outer(is_fair, [label.key in kept for label in layout.labels])
    states = layout.propagated(np.where(from_last, last, out_of_fold.states), out_of_fold.rule_states)
    model = replace(model, answered_by={**model.answered_by, **kept}, seen=np.union1d(model.seen, rival.seen))
    return model, replace(out_of_fold, states=states)


def _unseen_answers(model: Model, gold: Lesson) -> tuple[States, Mask]:
    """The model's states for the gold, and the reports for which they owe nothing to having seen them."""
    texts = digests(gold.corpus.texts[row] for row in gold.rows)
    is_fair = ~model.has_seen(gold)
    states = np.full_like(gold.targets, NOT_ASSESSED)
    states[is_fair] = model.score(gold.corpus, gold.rows[is_fair]).states
    _, here, there = np.intersect1d(texts, model.checked, return_indices=True)
    states[here], is_fair[here] = model.checked_states[there], True
    return states, is_fair
