"""One round: train, score the archive, label what is safe to, and pick what to read next."""

import math
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace

import numpy as np

from mlcore.errors import Refusal
from mlcore.learners.corpus import Corpus, read_corpus
from mlcore.learners.interface import Lesson
from mlcore.learners.labeler import Model, digests
from mlcore.learners.layout import Mask, Predictions
from mlcore.learners.marking import label_share, marked_rows, with_span_model
from mlcore.learners.model import Trained, gold_lesson, train_model
from mlcore.learners.progress import Progress, part_of, silent
from mlcore.learners.separation import usable
from mlcore.learners.training import make_learner
from mlcore.loop.movement import measure_movement
from mlcore.loop.scoring import Scoring
from mlcore.loop.settings import RoundSettings
from mlcore.loop.stopping import Movement
from mlcore.loop.suggestions import suggest_terms
from mlcore.records import Record
from mlcore.sampling.agreement import agreed, contradicted
from mlcore.sampling.batch import BLIND_REASONS, Batch, Pick
from mlcore.sampling.strategies import fill
from mlcore.scheme import Scheme
from mlcore.spans.entities import Entity

__all__ = ["Pick", "RoundResult", "run_round"]

# At most one re-read for this many picks.
_PICKS_PER_REVIEW = 10


@dataclass(frozen=True)
class RoundResult:
    model: Model
    # One row a record, in order. `automatic` and each pick's `row` index the records too.
    predictions: Predictions
    automatic: list[int]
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
    # One list a record. None for a scheme without span types.
    entities: list[list[Entity]] | None = None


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
) -> RoundResult:
    """Run a round over the whole archive. Records with labels or spans are gold.

    The "test" split is only scored.
    `pinned` scores with `previous` and trains nothing. `unavailable` reports are in the queue already, and
    `reviewed` gold has been read again once. `corpus` spares repeated rounds over the same texts the rules.
    """
    if pinned and previous is None:
        raise Refusal("A pinned round needs a model. Run a round that trains one first.")
    # First, so that an encoder that cannot be loaded fails the round at once.
    learner = None if pinned else make_learner(scheme, settings)
    if corpus is None:
        corpus = read_corpus(scheme, [record.text for record in records], part_of(progress, 0, 0.2))
    allowed = usable(records)
    gold = gold_lesson(corpus, records, allowed)
    if learner:
        previous = previous if previous and _may_compete(previous, gold, allowed, settings) else None
        learning, share = part_of(progress, 0.2, 0.7), label_share(scheme, settings)
        trained = train_model(learner, gold, allowed, settings, part_of(learning, 0, share), previous)
        model = with_span_model(trained.model, records, allowed, settings, part_of(learning, share, 1))
        trained = replace(trained, model=model)
        scores = Scoring(model, gold, pinned=False).score(corpus, part_of(progress, 0.7, 0.9))
    elif previous:
        scores = Scoring(previous, gold, pinned=True).score(corpus, part_of(progress, 0.3, 0.9))
        unseen = gold.only(np.flatnonzero(~previous.has_seen(gold)))
        trained, previous = Trained(previous, unseen, scores.predictions.only(unseen.rows)), None
    predictions, belief, marked = scores.predictions, scores.belief, marked_rows(scheme, records, allowed)
    progress("Picking reports", 0.9)
    is_unread = allowed & np.array([not record.is_gold for record in records], dtype=bool)
    is_random = np.array([record.id in random_gold for record in records], dtype=bool)
    automatic = is_unread & agreed(predictions, belief, gold)
    batch = _empty_batch(gold, records, is_unread, unavailable)
    picks = fill(batch, belief, gold, automatic, settings, scores.entity_doubts(marked))
    automatic[[pick.row for pick in picks if pick.reason not in BLIND_REASONS]] = False
    read = np.union1d(gold.rows, marked)
    taught = read[np.isin(digests(corpus.texts[row] for row in read), trained.model.seen)]
    return RoundResult(
        trained.model,
        predictions,
        np.flatnonzero(automatic).tolist(),
        picks,
        _reviews(trained, records, (reviewed, unavailable))[: math.ceil(settings.size / _PICKS_PER_REVIEW)],
        [records[row].id for row in taught],
        {records[row].id: trained.out_of_fold.labels(at) for at, row in enumerate(trained.checked.rows)},
        suggest_terms(gold),
        measure_movement(previous, trained, gold, predictions, is_unread, is_random) if previous else None,
        scores.entities,
    )


def _may_compete(previous: Model, gold: Lesson, allowed: Mask, settings: RoundSettings) -> bool:
    """Whether the last model may keep a label from the new one."""
    corpus = gold.corpus
    if not (corpus.layout.labels and previous.has_labels_of(corpus.layout.scheme)):
        return False
    kinds = {member.kind for committee in previous.answered_by.values() for member in committee.members}
    if settings.learner != "transformer" and kinds - {"linear"}:
        return False
    # The evaluation set may have grown into what it was trained on.
    return not np.isin(
        digests(corpus.texts[row] for row in np.flatnonzero(~allowed).tolist()), previous.seen
    ).any()


def _empty_batch(
    gold: Lesson, records: Sequence[Record], is_unread: Mask, unavailable: Container[str]
) -> Batch:
    batch = Batch.empty(gold.corpus, records, is_unread.copy(), gold.rows)
    is_taken = np.array([record.is_gold or record.id in unavailable for record in records], dtype=bool)
    batch.is_open &= ~np.isin(batch.texts, batch.texts[is_taken])
    return batch


def _reviews(trained: Trained, records: Sequence[Record], spared: Sequence[Container[str]]) -> list[Pick]:
    picks = contradicted(trained.checked, trained.out_of_fold)
    return [pick for pick in picks if not any(records[pick.row].id in ids for ids in spared)]
