"""Scores what a round's sample leaves out, in shards on every core and worker.

The first shards are searched for reports to read, so that the queue need not wait for the others. One holds
what the last round doubted anywhere in the archive, and the rest are spread over it.
"""

import json
import math
import random
import shutil
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from uuid import UUID

from annotator.jobs.kept_corpus import KeptCorpus
from annotator.models import Job, Round, Shard
from annotator.selectors import labellers, last_doubts
from annotator.selectors.round_sample import Unread, records_by_id
from annotator.selectors.scheme import terminologies
from annotator.services.archive import columns
from annotator.services.background import jobs, shards
from annotator.services.learning import new_reports, predictions
from annotator.storage import disk
from mlcore.annotation import Annotation
from mlcore.classify import usable
from mlcore.loop import RoundSettings, ShardScorer
from mlcore.progress import Progress
from mlcore.records import Record
from mlcore.sampling import BLIND_REASONS, Pick
from mlcore.voters import load_model

# The new model searches about this many reports, beside those that the last one doubted.
SEARCHED, _SEARCHED_PER_PICK = 25_000, 20
_POLL_SECONDS = 0.05


class SharedScoring:
    """Deals the reports out at once, so that helpers can get ready while the model is trained."""

    def __init__(self, round_: Round, report_ids: Sequence[int], corpora: KeptCorpus) -> None:
        self._round, self._job, self._corpora = round_, round_.job, corpora
        searched, later = _split(round_, report_ids)
        dealt = shards.deal_out(self._job, [*searched, *later])
        self._searched, self._later = dealt[: len(searched)], dealt[len(searched) :]
        self.searched_share = len(searched) / max(len(dealt), 1)

    @property
    def goes_on(self) -> bool:
        """Whether there is more to score once the picks are known."""
        return bool(self._later)

    def pick(self, sample: dict[int, Record], drawn: dict[int, Pick], progress: Progress) -> dict[int, Pick]:
        """The picks by report, each with its prediction stored. `drawn` are the sample's."""
        if not self._searched:
            return drawn
        self._brief_helpers(sample)
        self._worker = worker = _ShardWorker(self._round, self._corpora)
        nominated = shards.complete(
            self._job, self._searched, worker.work, lambda done: progress("Scoring the archive", done)
        )
        progress("Picking reports", 1)
        # The sample's picks stand too, so that the batch is full even if all shards nominate the same texts.
        candidates = records_by_id({*drawn, *(pk for nominees in nominated for pk in nominees)})
        ids = list(candidates)
        blind = [replace(it, row=ids.index(pk)) for pk, it in drawn.items() if it.reason in BLIND_REASONS]
        corpus = self._corpora.of(candidates | worker.gold)
        picks = worker.scorer.pick(
            list(candidates.values()), blind, lambda *_: jobs.check_running(self._job), corpus
        )
        return {ids[pick.row]: pick for pick in picks}

    def finish(self, progress: Callable[[float], None]) -> None:
        if self._later:
            shards.complete(self._job, self._later, self._worker.work, progress)
        self._job.shards.all().delete()
        shutil.rmtree(self._job.folder, ignore_errors=True)

    def _brief_helpers(self, sample: dict[int, Record]) -> None:
        """Readers go on reading, and every worker must score by the gold that the model was trained on."""
        round_ = self._round
        answers = {
            pk: annotation.as_json()
            for (pk, record), allowed in zip(sample.items(), usable(list(sample.values())), strict=True)
            if allowed and (annotation := record.annotation)
        }
        briefing = {
            "model": round_.model_id.hex,
            "pinned": round_.project.pinned_round is not None,
            "gold": answers,
            "muted": round_.summary.get("muted", {}),
            "searched": self._searched,
            "later": self._later,
        }
        self._job.folder.mkdir(parents=True)
        with disk.replacing(_briefing(self._job)) as file:
            file.write(json.dumps(briefing).encode())


def _split(round_: Round, report_ids: Sequence[int]) -> tuple[list[list[int]], list[list[int]]]:
    """The shards to search, and the others. But for the last round's doubts, each lies in one kept block."""
    settings, last = RoundSettings(**round_.settings), round_.project.current_round
    most = max(SEARCHED, _SEARCHED_PER_PICK * settings.size)
    doubted = set()
    if last and len(report_ids) > most:
        doubted = set(last_doubts.shortlist(last, settings)).intersection(report_ids)
    others = (pk for pk in report_ids if pk not in doubted)
    groups = [list(own) for _, own in groupby(others, lambda pk: (pk - 1) // shards.REPORTS_PER_SHARD)]
    if len(report_ids) <= most:
        return groups, []
    # No round has had doubts about what was imported since the last, so that is searched first.
    reach, draw = new_reports.reach_of(last), random.Random(f"{round_.number} {settings.seed}")
    chosen: set[int] = set()
    for is_new in (True, False):
        among = [at for at, own in enumerate(groups) if (own[-1] > reach) == is_new]
        room = most - sum(len(groups[at]) for at in chosen)
        if among and room > 0:
            count = min(math.ceil(room * len(among) / sum(len(groups[at]) for at in among)), len(among))
            start = draw.random()
            chosen.update(among[int((start + step) * len(among) / count)] for step in range(count))
    searched = [sorted(doubted)] * bool(doubted) + [groups[at] for at in sorted(chosen)]
    return searched, [own for at, own in enumerate(groups) if at not in chosen]


def help_with(job: Job) -> None:
    while not _briefing(job).exists():
        jobs.check_running(job)
        time.sleep(_POLL_SECONDS)
    round_ = Round.objects.get(job=job)
    corpora = KeptCorpus(job.project_id, terminologies.with_paths(round_.project, round_.scheme))
    shards.help_with(job, _ShardWorker(round_, corpora).work)
    columns.help_prepare(round_)


def _briefing(job: Job) -> Path:
    return job.folder / "briefing.json"


class _ShardWorker:
    def __init__(self, round_: Round, corpora: KeptCorpus) -> None:
        self._round, self._corpora, self._unread = round_, corpora, Unread(round_.project)
        briefing = json.loads(_briefing(round_.job).read_bytes())
        self._searched, self._later = briefing["searched"], briefing["later"]
        round_.model_id = UUID(briefing["model"])
        answers = {int(pk): Annotation.from_json(given) for pk, given in briefing["gold"].items()}
        self.gold = {pk: it.with_annotation(answers[pk]) for pk, it in records_by_id(answers).items()}
        scheme = terminologies.with_paths(round_.project, round_.scheme)
        self.scorer = ShardScorer(
            scheme,
            load_model(round_.model_folder),
            list(self.gold.values()),
            RoundSettings(**round_.settings),
            labellers.voters(round_, scheme),
            pinned=briefing["pinned"],
            muted=briefing["muted"],
            corpus=corpora.of(self.gold),
        )

    def work(self, shard: Shard, check: Callable[[], None]) -> None:
        if shard.pk not in (*self._searched, *self._later):
            # The job is being tried again, with another model.
            raise jobs.Interrupted
        by_id = records_by_id(shard.report_ids)
        ids, records = list(by_id), list(by_id.values())
        corpus = self._corpora.of(by_id, lambda *_: check())
        if shard.pk in self._searched:
            open_ids = {record.id for record in records if self._unread.may_be_picked(record)}
            scored = self.scorer.score(records, open_ids, len(self._searched), lambda *_: check(), corpus)
        else:
            scored = self.scorer.label(records, lambda *_: check(), corpus)
        automatic = {row for row in scored.agreed.nonzero()[0].tolist() if self._unread.holds(records[row])}
        rows = list(predictions.as_rows(self._round, ids, scored.poll, automatic))
        with shards.storing(shard, [ids[row] for row in scored.nominees]):
            predictions.store(rows)
