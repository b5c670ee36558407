"""Labels the reports that the current round has not seen, as it would have, and queues a few of them."""

import math
import random
from collections import Counter
from collections.abc import Sequence
from functools import partial

from django.db import transaction

from annotator.jobs.kept_corpus import KeptCorpus
from annotator.models import Job, QueueItem, Reason, Report, Round
from annotator.selectors import labellers, patient_keys
from annotator.selectors.reading import backlog
from annotator.selectors.round_sample import Unread, records_by_id, training_gold
from annotator.selectors.scheme import terminologies
from annotator.services.background import jobs, shards
from annotator.services.learning import new_reports, predictions
from annotator.services.reading import queue
from annotator.storage.bulk import chunks
from mlcore.loop import RoundSettings, ShardScorer
from mlcore.progress import Progress, part_of
from mlcore.records import Record
from mlcore.voters import load_model

# One new report in this many is read blind, within these limits.
_REPORTS_PER_BLIND, _FEWEST_BLIND, _MOST_BLIND = 50, 2, 10
_MOST_UNFAMILIAR = 5
# Nights on which nobody reads must not pile up a queue that nobody will.
_MOST_WAITING = 100


class _Superseded(Exception):
    """Another round has been published."""


def perform(job: Job) -> None:
    project = job.project
    while True:
        project.refresh_from_db()
        round_ = project.current_round
        if round_ is None:
            return jobs.finish(job, "Nothing was labelled, since there is no model yet. Run a round.")
        if warning := patient_keys.withdrawal_warning(round_):
            return jobs.finish(job, f"Nothing was labelled. {warning}")
        try:
            return jobs.finish(job, _label(job, round_))
        except _Superseded:
            continue


def _label(job: Job, round_: Round) -> str:
    report_ids = sorted(new_reports.unlabelled(job.project).values_list("pk", flat=True))
    if not report_ids:
        return f"Nothing new to label: the model of round {round_.number} has labelled every report."
    jobs.report_progress(job, "Loading the model", 0)
    labeller = _Labeller(job, round_, len(report_ids))
    # The first piece is a fair sample to queue from. The others lie in few of the kept blocks.
    labeller.random.shuffle(report_ids)
    has_sample = job.retried and round_.items.filter(created_at__gte=job.created_at).exists()
    size = shards.REPORTS_PER_SHARD
    pieces = [report_ids[:size], *chunks(sorted(report_ids[size:]), size)]
    for at, piece in enumerate(pieces):
        progress = part_of(partial(jobs.report_progress, job), at / len(pieces), (at + 1) / len(pieces))
        labeller.label(records_by_id(piece), progress, with_sample=at == 0 and not has_sample)
    return labeller.outcome()


class _Labeller:
    """Stores each piece whole, so that a run that was cut short is simply run again."""

    def __init__(self, job: Job, round_: Round, count: int) -> None:
        self._job, self._round, self._project = job, round_, job.project
        self.random = random.Random(f"{round_.number} {job.params['batch']} {count}")
        self._blind = min(max(math.ceil(count / _REPORTS_PER_BLIND), _FEWEST_BLIND), _MOST_BLIND)
        self._unread, self._counts = Unread(job.project), Counter[str]()
        scheme = terminologies.with_paths(job.project, round_.scheme)
        self._corpora = KeptCorpus(job.project_id, scheme)
        gold = training_gold(job.project)
        self._model = load_model(round_.model_folder)
        self._scorer = ShardScorer(
            scheme,
            self._model,
            list(gold.values()),
            RoundSettings(**round_.settings),
            labellers.voters(round_, scheme),
            pinned=bool(round_.summary.get("pinned")),
            muted=round_.summary.get("muted"),
            corpus=self._corpora.of(gold),
        )

    def label(self, records: dict[int, Record], progress: Progress, *, with_sample: bool) -> None:
        if not records:
            return
        ids, corpus = list(records), self._corpora.of(records, part_of(progress, 0, 0.5))
        scored = self._scorer.label(list(records.values()), part_of(progress, 0.5, 1), corpus)
        automatic = {at for at, pk in enumerate(ids) if scored.agreed[at] and self._unread.holds(records[pk])}
        unfamiliar = set(scored.poll.model.is_unfamiliar.nonzero()[0].tolist())
        rows = list(predictions.as_rows(self._round, ids, scored.poll, automatic))
        with transaction.atomic():
            self._project.lock()
            jobs.check_running(self._job)
            if self._project.current_round_id != self._round.pk:
                raise _Superseded
            # Meanwhile an import may have been taken back, or another job may have labelled them.
            lacking = Report.objects.filter(pk__in=ids).included().exclude(predictions__round=self._round)
            wanted = set(lacking.values_list("pk", flat=True))
            kept = {at for at, pk in enumerate(ids) if pk in wanted}
            predictions.store(rows[at] for at in sorted(kept))
            self._counts.update(
                labelled=len(kept), automatic=len(kept & automatic), unfamiliar=len(kept & unfamiliar)
            )
            if with_sample:
                free = [at for at in sorted(kept) if self._unread.may_be_picked(records[ids[at]])]
                among = ([ids[at] for at in free if at in it] for it in (kept, automatic, unfamiliar))
                self._queue(records, *among)

    def _queue(
        self, records: dict[int, Record], free: list[int], automatic: list[int], unfamiliar: list[int]
    ) -> None:
        reasons = Reason.AUDIT, Reason.RANDOM, Reason.UNFAMILIAR
        if backlog.waiting(self._project).filter(reason__in=reasons).count() >= _MOST_WAITING:
            self._counts["backlog"] = 1
            return
        taken: set[str] = set()

        def draw(among: Sequence[int], count: int, reason: Reason) -> int:
            items: list[QueueItem] = []
            for pk in self.random.sample(among, len(among)):
                if len(items) < count and records[pk].text not in taken:
                    taken.add(records[pk].text)
                    blind = reason != Reason.UNFAMILIAR
                    items.append(QueueItem(report_id=pk, round=self._round, reason=reason, blind=blind))
            return len(queue.add(self._project, items))

        # Nobody else will read the automatic labels, so they are what the sample checks.
        self._counts["blind"] = draw(automatic, self._blind, Reason.AUDIT) or draw(
            free, self._blind, Reason.RANDOM
        )
        self._counts["offered"] = draw(unfamiliar, _MOST_UNFAMILIAR, Reason.UNFAMILIAR)

    def outcome(self) -> str:
        counts, can_tell = self._counts, self._model.familiarity is not None
        lines = [
            f"Labelled with the model of round {self._round.number}: {counts['labelled']:,}. "
            f"Automatic labels: {counts['automatic']:,}. "
            + (f"Unfamiliar: {counts['unfamiliar']:,}. " if can_tell else "")
            + f"Queued: {counts['blind']:,} to read blind, and {counts['offered']:,} unfamiliar."
        ]
        if counts["backlog"]:
            lines.append(f"None was queued, since {_MOST_WAITING} such reports wait already. Read those.")
        if not can_tell:
            lines.append(
                "This model is of an earlier release, and cannot tell what is unfamiliar. Run a round."
            )
        if self._round.version_id != self._project.version.pk:
            lines.append("The scheme has changed since that round, and its model does not know. Run a round.")
        return "\n".join(lines)
