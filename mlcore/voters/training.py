"""Trains a model, and gives each label to the rules, the last model or the new one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from mlcore.annotation import NOT_ASSESSED, Mask, Predictions, Rows, States
from mlcore.classify.config import LinearConfig
from mlcore.classify.corpus import Corpus
from mlcore.classify.learner import Dataset
from mlcore.classify.parents import standing_alone
from mlcore.classify.rule_trust import measure_trust, standing_answers
from mlcore.classify.splits import groups_of
from mlcore.classify.training import beats_rules, clearly_better, fit_ensemble
from mlcore.extract.model import train_span_model
from mlcore.familiarity import Familiarity
from mlcore.findings.model import FindingModel
from mlcore.hashing import digests
from mlcore.progress import Progress, part_of
from mlcore.records import Record
from mlcore.scheme import Scheme
from mlcore.text import Ranges
from mlcore.voters.config import ModelConfig
from mlcore.voters.model import Model


@dataclass(frozen=True)
class Trained:
    model: Model
    # The gold that was cross-validated, and what the model's recipe says of it out of fold.
    checked: Dataset
    out_of_fold: Predictions


class Trainer:
    """Made before the rules run, so that an encoder that cannot be loaded is refused at once."""

    def __init__(self, scheme: Scheme, config: ModelConfig) -> None:
        self._scheme, self._config, self._learner = scheme, config, config.learner.build(scheme)

    def train(
        self,
        records: Sequence[Record],
        gold: Dataset,
        allowed: Mask,
        progress: Progress,
        rival: Model | None = None,
    ) -> Trained:
        """Learn from the `allowed` records. `rival` keeps the labels that it does better."""
        scheme, config = self._scheme, self._config
        is_slow_on_labels = config.tagger is None or not isinstance(config.learner, LinearConfig)
        share = 1.0 if not scheme.spans else 0.5 if scheme.labels and is_slow_on_labels else 0.05
        trained = self.train_labels(gold, allowed, part_of(progress, 0, share), rival)
        is_gold = np.array([it.is_gold for it in records], dtype=bool)
        read_and_not = (np.flatnonzero(allowed & it).tolist() for it in (is_gold, ~is_gold))
        familiarity = Familiarity.of_wordings(scheme, gold.corpus.wordings, *read_and_not)
        model = replace(trained.model, familiarity=familiarity)
        if scheme.has_values:
            read = {row: records[row] for row in described_rows(scheme, records, allowed).tolist()}
            seen = np.union1d(model.seen, digests(record.text for record in read.values()))
            model = replace(model, finding_model=FindingModel.train(gold.corpus, read), seen=seen)
        if not scheme.spans:
            return replace(trained, model=model)
        marked = [records[row] for row in marked_rows(scheme, records, allowed)]
        unmarked = (records[row] for row in np.flatnonzero(allowed).tolist() if records[row].spans is None)
        pool = list(dict.fromkeys(record.text for record in unmarked))
        span_model = train_span_model(
            scheme, marked, pool, config.tagger, config.linker, part_of(progress, share, 1)
        )
        seen = np.union1d(model.seen, digests(record.text for record in marked))
        return replace(trained, model=replace(model, span_model=span_model, seen=seen))

    def train_labels(
        self, gold: Dataset, allowed: Mask, progress: Progress, rival: Model | None = None
    ) -> Trained:
        """Train, then give each label to the rules, the new ensemble or `rival`, whichever labels it best."""
        fitted = fit_ensemble(self._learner, gold, np.flatnonzero(allowed), self._config.training, progress)
        corpus, ensemble, checked = gold.corpus, fitted.ensemble, fitted.checked
        won = compress(corpus.label_encoder.place, beats_rules(gold, checked, fitted.states))
        model = Model(
            corpus.scheme,
            ensemble,
            dict.fromkeys(won, ensemble),
            measure_trust(gold),
            standing_alone(gold),
            seen=digests(gold.texts),
            checked=digests(checked.texts),
            checked_states=fitted.states,
            standing=standing_answers(gold),
        )
        out_of_fold = model.score(corpus, checked.rows, {ensemble: (fitted.states, fitted.probabilities)})
        if rival and len(checked):
            model, out_of_fold = _keep_what_was_better(model, rival, checked, out_of_fold)
        return Trained(replace(model, checked_states=out_of_fold.states), checked, out_of_fold)

    def may_compete(self, last: Model, gold: Dataset, allowed: Mask) -> bool:
        """Whether the last model may keep a label from the new one."""
        if not (self._scheme.classified.labels and last.has_labels_of(self._scheme)):
            return False
        kinds = {member.kind for ensemble in last.answered_by.values() for member in ensemble.members}
        # A linear round must not wait for a transformer to score.
        if isinstance(self._config.learner, LinearConfig) and kinds - {"linear"}:
            return False
        # The evaluation set may have grown into what it was trained on.
        held_out = digests(gold.corpus.texts[row] for row in np.flatnonzero(~allowed).tolist())
        return not np.isin(held_out, last.seen).any()


def marked_rows(scheme: Scheme, records: Sequence[Record], allowed: Mask) -> Rows:
    """The training reports in which someone has looked for entities."""
    is_marked = np.array([record.spans is not None for record in records], dtype=bool)
    return np.flatnonzero(allowed & is_marked & bool(scheme.spans))


def described_rows(scheme: Scheme, records: Sequence[Record], allowed: Mask) -> Rows:
    """The training reports whose gold may teach findings or numbers."""
    keys = {*scheme.detailed, *scheme.numbers}
    rows = np.flatnonzero(allowed & bool(keys))
    read = (records[row] for row in rows.tolist())
    return rows[[not keys.isdisjoint([*(it.labels or ()), *it.left_empty]) for it in read]]


def gold_dataset(corpus: Corpus, records: Sequence[Record], allowed: Mask) -> Dataset:
    gold = {row: labels for row in np.flatnonzero(allowed).tolist() if (labels := records[row].labels)}
    targets = corpus.label_encoder.encode_gold(gold.values())
    teaches = (targets != NOT_ASSESSED).any(axis=1)
    rows = np.array(list(gold), dtype=np.intp)[teaches]
    rationales = {row: marked for row in rows.tolist() if (marked := _rationales(records[row]))}
    groups = groups_of([records[row] for row in rows])
    return Dataset(corpus, rows, targets[teaches], groups, rationales=rationales)


def _rationales(record: Record) -> dict[str, Ranges]:
    """The words that a finding is tied to show its label too."""
    marked = dict(record.rationales)
    for finding in record.findings or ():
        marked[finding.label] = (*marked.get(finding.label, ()), *finding.ranges)
    return marked


def _keep_what_was_better(
    model: Model, rival: Model, checked: Dataset, out_of_fold: Predictions
) -> tuple[Model, Predictions]:
    encoder = out_of_fold.label_encoder
    last, is_fair = _unseen_answers(rival, checked)
    is_better = clearly_better(checked.targets[is_fair], last[is_fair], out_of_fold.states[is_fair])
    kept = {key: ensemble for key, ensemble in rival.answered_by.items() if is_better[encoder.place[key]]}
    if not kept:
        return model, out_of_fold
    from_last = np.outer(is_fair, [label.key in kept for label in encoder.labels])
    states = encoder.propagated(np.where(from_last, last, out_of_fold.states), out_of_fold.rule_states)
    model = replace(model, answered_by={**model.answered_by, **kept}, seen=np.union1d(model.seen, rival.seen))
    return model, replace(out_of_fold, states=states)


def _unseen_answers(model: Model, gold: Dataset) -> tuple[States, Mask]:
    """The model's states for the gold, and the reports for which they owe nothing to having seen them."""
    is_fair = ~model.has_seen(gold)
    states = np.full_like(gold.targets, NOT_ASSESSED)
    states[is_fair] = model.score(gold.corpus, gold.rows[is_fair]).states
    _, here, there = np.intersect1d(digests(gold.texts), model.checked, return_indices=True)
    states[here], is_fair[here] = model.checked_states[there], True
    return states, is_fair
