"""Scores the part of an archive that a round's sample leaves out.

`run_round` trains on the gold and a random sample, and draws the blind picks from that sample. The rest is
then scored in shards, anywhere and in any order. Those that are searched nominate their most doubtful
reports, and the selection is filled again from the nominees and the sample's picks.
"""

import math
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mlcore.annotation import Mask
from mlcore.classify.corpus import Corpus, read_corpus
from mlcore.loop.settings import RoundSettings
from mlcore.progress import Progress, part_of, silent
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

    `gold` is the training gold, and `muted` is that of the round's result. Wherever a `corpus` is given, it
    is that of the same reports, and spares them the rules.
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
        corpus: Corpus | None = None,
    ) -> None:
        self._scheme, self._gold, self._config = scheme, gold, settings.sampling
        dataset = gold_dataset(self._corpus(gold, silent, corpus), gold, np.ones(len(gold), dtype=bool))
        self._panel = Panel(model, dataset, voters, muted or {}, pinned=pinned)

    def score(
        self,
        records: Sequence[Record],
        open_ids: Container[str],
        shards: int,
        progress: Progress,
        corpus: Corpus | None = None,
    ) -> ScoredShard:
        """Score one of that many shards. Only reports with `open_ids` may be nominated."""
        size, gold = self._config.size, self._panel.gold
        corpus, poll = self._poll(records, progress, corpus)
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

    def label(
        self, records: Sequence[Record], progress: Progress, corpus: Corpus | None = None
    ) -> ScoredShard:
        """Score reports, and nominate none."""
        _, poll = self._poll(records, progress, corpus)
        return ScoredShard(poll, agreed(poll), [])

    @cached_property
    def _labeler(self) -> RuleLabeler:
        return RuleLabeler(self._scheme)

    def _corpus(self, records: Sequence[Record], progress: Progress, given: Corpus | None) -> Corpus:
        if given is not None:
            return given
        return read_corpus(self._scheme, [record.text for record in records], progress, self._labeler)

    def _poll(
        self, records: Sequence[Record], progress: Progress, corpus: Corpus | None
    ) -> tuple[Corpus, Poll]:
        corpus = self._corpus(records, part_of(progress, 0, 0.5), corpus)
        return corpus, self._panel.poll(records, corpus, part_of(progress, 0.5, 1))

    def pick(
        self,
        candidates: Sequence[Record],
        blind: Sequence[Pick],
        progress: Progress,
        corpus: Corpus | None = None,
    ) -> list[Pick]:
        """Fill a selection that starts with the `blind` picks. Rows index the candidates, then the gold."""
        records = [*candidates, *self._gold]
        is_gold = np.arange(len(records)) >= len(candidates)
        corpus, poll = self._poll(records, progress, corpus)
        gold = gold_dataset(corpus, records, is_gold)
        selection = Selection.empty(corpus, records, ~is_gold, read=gold.rows)
        for pick in blind:
            selection.take(pick.row, pick.reason)
        marked = marked_rows(self._scheme, records, is_gold)
        random = np.random.default_rng([self._config.seed, len(self._gold)])
        return fill_with_doubtful(selection, poll, gold, marked, self._config, random)
