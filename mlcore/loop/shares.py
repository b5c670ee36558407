"""A round over an archive too large to hold at once.

`run_round` trains on the gold and a random sample, and draws the blind picks from that sample. The archive is
then scored in shares, anywhere and in any order. Each share nominates its own most doubtful reports, and the
batch is filled from the nominees.
"""

import math
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace

import numpy as np

from mlcore.learners.corpus import read_corpus
from mlcore.learners.labeler import Model
from mlcore.learners.layout import Mask, Predictions
from mlcore.learners.marking import marked_rows
from mlcore.learners.model import gold_lesson
from mlcore.learners.progress import Progress, part_of
from mlcore.loop.scoring import Scoring
from mlcore.loop.settings import RoundSettings
from mlcore.records import Record
from mlcore.rules import RuleLabeler
from mlcore.sampling.agreement import agreed
from mlcore.sampling.batch import Batch, Pick
from mlcore.sampling.strategies import fill_with_doubtful
from mlcore.scheme import Scheme
from mlcore.spans.entities import Entity

# The shares nominate this many reports between them, or more for a large batch.
_NOMINEES, _NOMINEES_PER_PICK = 4000, 4


@dataclass(frozen=True)
class ScoredShare:
    predictions: Predictions
    entities: list[list[Entity]] | None
    # Where the model confidently gives the rules' answers.
    agreed: Mask
    nominees: list[int]


class ShareScorer:
    """Gives the same for the same share, whatever it has scored before. `gold` is the training gold."""

    def __init__(
        self, scheme: Scheme, model: Model, gold: Sequence[Record], settings: RoundSettings, *, pinned: bool
    ) -> None:
        self._scheme, self._gold, self._settings = scheme, gold, settings
        self._labeler = RuleLabeler(scheme)
        corpus = read_corpus(scheme, [record.text for record in gold], labeler=self._labeler)
        lesson = gold_lesson(corpus, gold, np.ones(len(gold), dtype=bool))
        self._scoring = Scoring(model, lesson, pinned=pinned)

    def score(
        self, records: Sequence[Record], open_ids: Container[str], shares: int, progress: Progress
    ) -> ScoredShare:
        """Score one of that many shares. Only reports with `open_ids` may be nominated."""
        texts, size, gold = [record.text for record in records], self._settings.size, self._scoring.gold
        corpus = read_corpus(self._scheme, texts, part_of(progress, 0, 0.5), self._labeler)
        scores = self._scoring.score(corpus, part_of(progress, 0.5, 1))
        nowhere = np.empty(0, dtype=np.intp)
        is_open = np.array([record.id in open_ids for record in records], dtype=bool)
        count = min(size, math.ceil(max(_NOMINEES, _NOMINEES_PER_PICK * size) / shares))
        nominees = fill_with_doubtful(
            Batch.empty(corpus, records, is_open, read=nowhere),
            scores.belief,
            gold,
            replace(self._settings, size=count),
            scores.entity_doubts(marked=nowhere),
            np.random.default_rng([self._settings.seed, *records[0].id.encode()]),
        )
        is_agreed = agreed(scores.predictions, scores.belief, gold)
        return ScoredShare(scores.predictions, scores.entities, is_agreed, [pick.row for pick in nominees])

    def pick(self, candidates: Sequence[Record], blind: Sequence[Pick], progress: Progress) -> list[Pick]:
        """Fill a batch that starts with the `blind` picks. All rows index the candidates."""
        records = [*candidates, *self._gold]
        is_gold = np.arange(len(records)) >= len(candidates)
        corpus = read_corpus(self._scheme, [record.text for record in records], labeler=self._labeler)
        scores, gold = self._scoring.score(corpus, progress), gold_lesson(corpus, records, is_gold)
        batch = Batch.empty(corpus, records, ~is_gold, read=gold.rows)
        for pick in blind:
            batch.take(pick.row, pick.reason)
        doubts = scores.entity_doubts(marked_rows(self._scheme, records, is_gold))
        random = np.random.default_rng([self._settings.seed, len(self._gold)])
        return fill_with_doubtful(batch, scores.belief, gold, self._settings, doubts, random)
