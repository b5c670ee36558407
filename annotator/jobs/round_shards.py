"""Scores what a round's sample leaves out, in shards on every worker, and picks from what they nominate."""

import json
import shutil
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from uuid import UUID

from annotator.models import Job, Round, Shard
from annotator.selectors import labellers
from annotator.selectors.round_sample import Unread, records_by_id
from annotator.selectors.scheme import terminologies
from annotator.services.background import jobs, shards
from annotator.services.learning import predictions
from mlcore.annotation import Annotation
from mlcore.classify import usable
from mlcore.loop import RoundSettings, ShardScorer
from mlcore.progress import Progress, part_of
from mlcore.records import Record
from mlcore.sampling import BLIND_REASONS, Pick
from mlcore.voters import load_model

_SCORING_SHARE = 0.95


def score_and_pick(
    round_: Round,
    report_ids: Sequence[int],
    sample: dict[int, Record],
    drawn: dict[int, Pick],
    progress: Progress,
) -> dict[int, Pick]:
    """Store a prediction for each report, and return the picks by report. `drawn` are the sample's."""
    if not report_ids:
        return drawn
    job = round_.job
    _brief_helpers(round_, sample)
    shards.deal_out(job, report_ids)
    worker = _ShardWorker(round_)
    scoring = part_of(progress, 0, _SCORING_SHARE)
    nominated = shards.complete(job, worker.work, lambda done: scoring("Scoring the archive", done))
    job.shards.all().delete()
    shutil.rmtree(job.folder, ignore_errors=True)
    progress("Picking reports", _SCORING_SHARE)
    # The sample's picks stand too, so that the batch is full even if all shards nominate the same texts.
    candidates = records_by_id({*drawn, *(pk for nominees in nominated for pk in nominees)})
    ids = list(candidates)
    blind = [replace(it, row=ids.index(pk)) for pk, it in drawn.items() if it.reason in BLIND_REASONS]
    picks = worker.scorer.pick(list(candidates.values()), blind, lambda *_: jobs.check_running(job))
    return {ids[pick.row]: pick for pick in picks}


def help_with(job: Job) -> None:
    shards.help_with(job, _ShardWorker(job.round).work)


def _briefing(job: Job) -> Path:
    return job.folder / "briefing.json"


def _brief_helpers(round_: Round, sample: dict[int, Record]) -> None:
    """Readers go on reading, and every worker must score by the gold that the model was trained on."""
    answers = {
        pk: annotation.as_json()
        for (pk, record), allowed in zip(sample.items(), usable(list(sample.values())), strict=True)
        if allowed and (annotation := record.annotation)
    }
    round_.job.folder.mkdir(parents=True)
    pinned = round_.project.pinned_round is not None
    briefing = {"model": round_.model_id.hex, "pinned": pinned, "gold": answers}
    briefing["muted"] = round_.summary.get("muted", {})
    _briefing(round_.job).write_text(json.dumps(briefing))


class _ShardWorker:
    def __init__(self, round_: Round) -> None:
        self._round, self._unread, self._shards = round_, Unread(round_.project), round_.job.shards.count()
        briefing = json.loads(_briefing(round_.job).read_bytes())
        round_.model_id = UUID(briefing["model"])
        answers = {int(pk): Annotation.from_json(given) for pk, given in briefing["gold"].items()}
        scheme = terminologies.with_paths(round_.project, round_.scheme)
        self.scorer = ShardScorer(
            scheme,
            load_model(round_.model_folder),
            [record.with_annotation(answers[pk]) for pk, record in records_by_id(answers).items()],
            RoundSettings(**round_.settings),
            labellers.voters(round_, scheme),
            pinned=briefing["pinned"],
            muted=briefing["muted"],
        )

    def work(self, shard: Shard, check: Callable[[], None]) -> None:
        by_id = records_by_id(shard.report_ids)
        ids, records = list(by_id), list(by_id.values())
        open_ids = {record.id for record in records if self._unread.may_be_picked(record)}
        scored = self.scorer.score(records, open_ids, self._shards, lambda *_: check())
        automatic = {row for row, it in enumerate(records) if scored.agreed[row] and self._unread.holds(it)}
        rows = list(predictions.as_rows(self._round, ids, scored.poll, automatic))
        with shards.storing(shard, [ids[row] for row in scored.nominees]):
            predictions.store(rows)
