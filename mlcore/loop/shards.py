"""Scores the part of an archive that a round's sample leaves out.

`run_round` trains on the gold and a random sample, and draws the blind picks from that sample. The rest is
then scored in shards, anywhere and in any order. Each shard nominates its own most doubtful reports, and the
selection is filled again from the nominees and the sample's picks.
"""

import math
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from mlcore.annotation import Mask
from mlcore.classify.corpus import Corpus, read_corpus
from mlcore.loop.settings import RoundSettings
from mlcore.progress import Progress, part_of
from mlcore.records import Record
from mlcore.rules import RuleLabeler
from mlcore.sampling.agreement import agreed
from mlcore.sampling.selection import Pick, Selection
from mlcore.sampling.strategies import fill_with_doubtful
from mlcore.scheme import Scheme
from mlcore.voters.model import Model
from mlcore.voters.panel import Panel, Poll
from mlcore.voters.training import gold_dataset, marked_rows
from mlcore.voters.voter import Voter

# The shards nominate this many reports between them, or more for a large selection.
_NOMINEES, _NOMINEES_PER_PICK = 4000, 4


@dataclass(frozen=True)
class ScoredShard:
    poll: Poll
    # Where the voters agree, and the model is confident.
    agreed: Mask
    nominees: list[int]


class ShardScorer:
    """Gives the same for the same shard, whatever it has scored before.

    `gold` is the training gold, and `muted` is that of the round's result.
    """

    def __init__(
        self,
        scheme: Scheme,
        model: Model,
        gold: Sequence[Record],
        settings: RoundSettings,
        voters: Sequence[Voter] = (),
        *,
        pinned: bool,
        muted: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        self._scheme, self._gold, self._config = scheme, gold, settings.sampling
        self._labeler = RuleLabeler(scheme)
        corpus = read_corpus(scheme, [record.text for record in gold], labeler=self._labeler)
        dataset = gold_dataset(corpus, gold, np.ones(len(gold), dtype=bool))
        self._panel = Panel(model, dataset, voters, muted or {}, pinned=pinned)

    def score(
        self, records: Sequence[Record], open_ids: Container[str], shards: int, progress: Progress
    ) -> ScoredShard:
        """Score one of that many shards. Only reports with `open_ids` may be nominated."""
        size, gold = self._config.size, self._panel.gold
        corpus, poll = self._poll(records, progress)
        nowhere = np.empty(0, dtype=np.intp)
        is_open = np.array([record.id in open_ids for record in records], dtype=bool)
        count = min(size, math.ceil(max(_NOMINEES, _NOMINEES_PER_PICK * size) / shards))
        nominees = fill_with_doubtful(
            Selection.empty(corpus, records, is_open, read=nowhere),
            poll,
            gold,
            nowhere,
            replace(self._config, size=count),
            np.random.default_rng([self._config.seed, *records[0].id.encode()]),
        )
        return ScoredShard(poll, agreed(poll), [pick.row for pick in nominees])

    def label(self, records: Sequence[Record], progress: Progress) -> ScoredShard:
        """Score reports that came after the round. None is nominated."""
        _, poll = self._poll(records, progress)
        return ScoredShard(poll, agreed(poll), [])

    def _poll(self, records: Sequence[Record], progress: Progress) -> tuple[Corpus, Poll]:
        texts = [record.text for record in records]
        corpus = read_corpus(self._scheme, texts, part_of(progress, 0, 0.5), self._labeler)
        return corpus, self._panel.poll(records, corpus, part_of(progress, 0.5, 1))

    def pick(self, candidates: Sequence[Record], blind: Sequence[Pick], progress: Progress) -> list[Pick]:
        """Fill a selection that starts with the `blind` picks. All rows index the candidates."""
        records = [*candidates, *self._gold]
        is_gold = np.arange(len(records)) >= len(candidates)
        corpus = read_corpus(self._scheme, [record.text for record in records], labeler=self._labeler)
        poll, gold = self._panel.poll(records, corpus, progress), gold_dataset(corpus, records, is_gold)
        selection = Selection.empty(corpus, records, ~is_gold, read=gold.rows)
        for pick in blind:
            selection.take(pick.row, pick.reason)
        marked = marked_rows(self._scheme, records, is_gold)
        random = np.random.default_rng([self._config.seed, len(self._gold)])
        return fill_with_doubtful(selection, poll, gold, marked, self._config, random)
