"""One round: train, score the archive, label what is safe to, and pick what to read next."""

import math
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace

import numpy as np

from mlcore.errors import Refusal
from mlcore.learners.corpus import Corpus, read_corpus
from mlcore.learners.folds import numbered
from mlcore.learners.interface import Lesson
from mlcore.learners.labeler import Model, digests
from mlcore.learners.layout import Mask, Predictions, Rows
from mlcore.learners.marking import label_share, marked_rows, with_span_model
from mlcore.learners.model import Trained, gold_lesson, train_model
from mlcore.learners.progress import Progress, part_of, silent
from mlcore.learners.separation import usable
from mlcore.learners.training import make_learner
from mlcore.loop.movement import measure_movement
from mlcore.loop.scoring import annotate, score_with_new, score_with_pinned
from mlcore.loop.settings import RoundSettings
from mlcore.loop.stopping import Movement
from mlcore.loop.suggestions import suggest_terms
from mlcore.records import Record
from mlcore.sampling.agreement import agreed, contradicted
from mlcore.sampling.batch import Batch, Pick
from mlcore.sampling.entities import EntityDoubts
from mlcore.sampling.strategies import fill
from mlcore.scheme import Scheme
from mlcore.spans.entities import Entity
from mlcore.spans.model import Annotation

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
        progress("Scoring", 0.7)
        predictions, belief = score_with_new(trained.model, gold)
    elif previous:
        progress("Scoring", 0.3)
        predictions = belief = score_with_pinned(previous, gold)
        unseen = gold.only(np.flatnonzero(~previous.has_seen(gold)))
        trained, previous = Trained(previous, unseen, predictions.only(unseen.rows)), None
    found = (
        annotate(trained.model, scheme, corpus.texts, part_of(progress, 0.7, 0.9)) if scheme.spans else None
    )
    marked = marked_rows(scheme, records, allowed)
    progress("Picking reports", 0.9)
    is_unread = allowed & np.array([not record.is_gold for record in records], dtype=bool)
    is_random = np.array([record.id in random_gold for record in records], dtype=bool)
    automatic = is_unread & agreed(predictions, belief, gold)
    batch = _empty_batch(corpus, records, is_unread, unavailable)
    picks = fill(batch, belief, gold, automatic, settings, _entity_doubts(found, marked) if found else None)
    automatic[[pick.row for pick in picks if pick.reason not in ("random", "audit")]] = False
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
        None if found is None else [annotation.entities for annotation in found],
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
    corpus: Corpus, records: Sequence[Record], is_unread: Mask, unavailable: Container[str]
) -> Batch:
    texts = numbered(corpus.texts)
    is_taken = np.array([record.is_gold or record.id in unavailable for record in records], dtype=bool)
    is_open = is_unread & ~np.isin(texts, texts[is_taken])
    return Batch(corpus, numbered([record.site for record in records]), is_open, texts)


def _entity_doubts(found: Sequence[Annotation], marked: Rows) -> EntityDoubts:
    doubt, disagreement = np.array([(it.doubt, it.disagreement) for it in found], dtype=np.float32).T
    return EntityDoubts(doubt, disagreement, marked)


def _reviews(trained: Trained, records: Sequence[Record], spared: Sequence[Container[str]]) -> list[Pick]:
    picks = contradicted(trained.checked, trained.out_of_fold)
    return [pick for pick in picks if not any(records[pick.row].id in ids for ids in spared)]
