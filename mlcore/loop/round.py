"""One round: train, score the archive, label what is safe to, and pick what to read next."""

import math
from collections.abc import Container, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import cast

import numpy as np

from mlcore.annotation import Annotation, Entity, Mask, Predictions, States
from mlcore.classify.corpus import Corpus, read_corpus
from mlcore.classify.learner import Dataset
from mlcore.classify.splits import usable
from mlcore.classify.votes import as_datasets, muted_labels
from mlcore.errors import Refusal
from mlcore.hashing import digests
from mlcore.loop.label_figures import measure_labels
from mlcore.loop.settings import RoundSettings
from mlcore.loop.settling import LabelFigures
from mlcore.loop.stopping import Movement
from mlcore.loop.suggestions import suggest_terms
from mlcore.progress import Progress, part_of, silent
from mlcore.records import Record
from mlcore.sampling.agreement import agreed, contradicted
from mlcore.sampling.selection import BLIND_REASONS, Pick, Selection
from mlcore.sampling.strategies import fill
from mlcore.scheme import Scheme
from mlcore.voters.model import Model
from mlcore.voters.panel import Panel, Poll, with_votes
from mlcore.voters.training import Trained, Trainer, described_rows, gold_dataset, marked_rows
from mlcore.voters.voter import Voter

# At most one re-read for this many picks.
_PICKS_PER_REVIEW = 10
# The last model scores only a sample of a large archive again.
_MOST_COMPARED = 3000


@dataclass(frozen=True)
class RoundResult:
    """What a round made. Rows are those of its records."""

    model: Model
    poll: Poll
    # The unread reports on which the voters agree, and the model is confident.
    agreed: list[int]
    # Most urgent first.
    picks: list[Pick]
    # Gold to read again, on top of the round's size.
    reviews: list[Pick]
    training_ids: list[str]
    # Training gold id -> labels from a model that did not see it.
    out_of_fold: dict[str, dict[str, str]]
    suggested_terms: dict[str, list[str]]
    # For `stopped_helping`. None in a first or a pinned round, where the last model is not comparable,
    # and for a scheme without labels.
    movement: Movement | None = None
    # By label key, for `standing`.
    label_figures: dict[str, LabelFigures] = field(default_factory=dict)
    # By further voter: the keys of the labels on which it was not heeded.
    muted: dict[str, list[str]] = field(default_factory=dict)

    @property
    def predictions(self) -> Predictions:
        return self.poll.model.predictions

    @property
    def annotations(self) -> list[Annotation]:
        """Each record's labels, numbers among them, and its findings."""
        if described := self.poll.model.described:
            return [it.annotation for it in described]
        return [Annotation(self.predictions.labels(row)) for row in range(len(self.predictions))]

    @property
    def entities(self) -> list[list[Entity]] | None:
        """One list a record. None for a scheme without span types."""
        return self.poll.entities

    @property
    def automatic(self) -> list[int]:
        """The reports whose labels need no reader."""
        doubted = {pick.row for pick in self.picks if pick.reason not in BLIND_REASONS}
        return [row for row in self.agreed if row not in doubted]


def train(
    scheme: Scheme, records: Sequence[Record], settings: RoundSettings, progress: Progress = silent
) -> Model:
    """Train a model. Records with labels or spans are gold, and the others show it the archive's wording.

    The "test" split is left out, with its patients' other reports and copies of its texts.
    """
    records = list(compress(records, usable(records)))
    if not records:
        raise Refusal('There is nothing to train on. Give reports that are outside the "test" split.')
    trainer, allowed = Trainer(scheme, settings.model(scheme)), np.ones(len(records), dtype=bool)
    corpus = read_corpus(scheme, [record.text for record in records], part_of(progress, 0, 0.1))
    gold = gold_dataset(corpus, records, allowed)
    return trainer.train(records, gold, allowed, part_of(progress, 0.1, 1)).model


def run_round(
    scheme: Scheme,
    records: Sequence[Record],
    settings: RoundSettings,
    *,
    previous: Model | None = None,
    pinned: bool = False,
    unavailable: Container[str] = (),
    reviewed: Container[str] = (),
    random_gold: Container[str] = (),
    progress: Progress = silent,
    corpus: Corpus | None = None,
    voters: Sequence[Voter] = (),
    only_to_learn: Container[str] = (),
) -> RoundResult:
    """Run a round over the whole archive. Records with labels or spans are gold.

    The "test" split is only scored.
    `pinned` scores with `previous` and trains nothing. `unavailable` reports are in the queue already, and
    `reviewed` gold has been read again once. `corpus` spares repeated rounds over the same texts the rules.
    `voters` join the model and the rules, and the model learns from them as far as the gold bears them out.
    Reports that are `only_to_learn` from were added to a random sample, so are neither picked nor counted.
    """
    if pinned and previous is None:
        raise Refusal("A pinned round needs a model. Run a round that trains one first.")
    trainer = None if pinned else Trainer(scheme, settings.model(scheme))
    if corpus is None:
        corpus = read_corpus(scheme, [record.text for record in records], part_of(progress, 0, 0.2))
    corpus, allowed = with_votes(voters, records, corpus, part_of(progress, 0.2, 0.2)), usable(records)
    gold, marked = gold_dataset(corpus, records, allowed), marked_rows(scheme, records, allowed)
    gold = replace(gold, votes=as_datasets(gold, np.flatnonzero(allowed)))
    rival = previous if trainer and previous and trainer.may_compete(previous, gold, allowed) else None
    trained = trainer.train(records, gold, allowed, part_of(progress, 0.2, 0.7), rival) if trainer else None
    model = trained.model if trained else cast(Model, previous)
    muted = muted_labels(gold)
    poll = Panel(model, gold, voters, muted, pinned=pinned).poll(records, corpus, part_of(progress, 0.7, 0.9))
    predictions = poll.model.predictions
    if trained is None:
        unseen = gold.only(np.flatnonzero(~model.has_seen(gold)))
        trained = Trained(model, unseen, predictions.only(unseen.rows))
    progress("Picking reports", 0.9)
    is_unread = allowed & np.array([not (it.is_gold or it.id in only_to_learn) for it in records], dtype=bool)
    is_random = np.array([record.id in random_gold for record in records], dtype=bool)
    is_agreed = is_unread & agreed(poll)
    selection = _empty_selection(gold, records, is_unread, unavailable)
    picks = fill(selection, poll, gold, marked, is_agreed, settings.sampling)
    read = np.unique(np.concatenate([gold.rows, marked, described_rows(scheme, records, allowed)]))
    taught = read[np.isin(digests(corpus.texts[row] for row in read), trained.model.seen)]
    compared = _compared(rival, corpus, predictions, is_unread) if rival else None
    return RoundResult(
        model,
        poll,
        np.flatnonzero(is_agreed).tolist(),
        picks,
        _reviews(trained, records, (reviewed, unavailable))[: math.ceil(settings.size / _PICKS_PER_REVIEW)],
        [records[row].id for row in taught],
        {records[row].id: trained.out_of_fold.labels(at) for at, row in enumerate(trained.checked.rows)},
        suggest_terms(gold),
        measure_movement(rival, trained, gold, compared, is_random) if rival and compared else None,
        measure_labels(gold, trained, predictions.only(np.flatnonzero(is_unread)), compared),
        muted,
    )


def _empty_selection(
    gold: Dataset, records: Sequence[Record], is_unread: Mask, unavailable: Container[str]
) -> Selection:
    selection = Selection.empty(gold.corpus, records, is_unread.copy(), gold.rows)
    is_taken = np.array([record.is_gold or record.id in unavailable for record in records], dtype=bool)
    selection.is_open &= ~np.isin(selection.texts, selection.texts[is_taken])
    return selection


def _reviews(trained: Trained, records: Sequence[Record], spared: Sequence[Container[str]]) -> list[Pick]:
    picks = contradicted(trained.checked, trained.out_of_fold)
    return [pick for pick in picks if not any(records[pick.row].id in ids for ids in spared)]


def _compared(
    previous: Model, corpus: Corpus, predictions: Predictions, is_unread: Mask
) -> tuple[States, States]:
    """The last model's states and the new one's, for the same unread reports."""
    unread = np.random.default_rng(0).permutation(np.flatnonzero(is_unread))[:_MOST_COMPARED]
    return previous.score(corpus, unread).states, predictions.states[unread]


def measure_movement(
    previous: Model, trained: Trained, gold: Dataset, compared: tuple[States, States], is_random: Mask
) -> Movement:
    """`is_random` is by record."""
    corpus, encoder, checked = gold.corpus, gold.corpus.label_encoder, trained.checked
    before, after = compared
    positive = encoder.is_positive(before) | encoder.is_positive(after)
    is_new = ~previous.has_seen(checked)
    is_assessed = checked.is_assessed
    is_wrong = encoder.differ(trained.out_of_fold.states, checked.targets) & is_assessed
    last_states = previous.score(corpus, checked.rows[is_new]).states
    was_wrong = encoder.differ(last_states, checked.targets[is_new]) & is_assessed[is_new]
    return Movement(
        readings=int((~previous.has_seen(gold)).sum()),
        # With nothing found by either model, nothing has settled.
        changed=float((before != after)[positive].mean()) if positive.any() else 1.0,
        fixed=int((was_wrong & ~is_wrong[is_new]).sum()),
        broken=int((~was_wrong & is_wrong[is_new]).sum()),
        random_errors=int(is_wrong[is_random[checked.rows]].sum()),
        random_answers=int(is_assessed[is_random[checked.rows]].sum()),
    )
