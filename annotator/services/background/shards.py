"""Splits a job's reports over all workers. The job's own process works too, so it never waits for one.

No shard has a lease. When none is left to claim, the job's process does the unfinished ones again itself, and
whoever finishes a shard first stores it. So a worker that dies costs one shard's time.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from django.db import connection, transaction
from django.db.models import QuerySet

from annotator.models import Job, Shard
from annotator.selectors import workers
from annotator.services.background import jobs
from annotator.storage import kept
from annotator.storage.bulk import chunks

REPORTS_PER_SHARD = kept.REPORTS_PER_BLOCK
# A process takes about as long to start as this many shards take to do.
_SHARDS_PER_PROCESS = 4

# Does a shard, and stores it inside `storing`. Calling its second argument ends work that nobody needs.
Work = Callable[[Shard, Callable[[], None]], None]


class _Needless(Exception):
    """Another worker has finished the shard, or the job has ended."""


def deal_out(job: Job, groups: Sequence[list[int]]) -> list[int]:
    """Make a shard of each group of reports. They are claimed in this order. Returns their primary keys."""
    for some in chunks(groups, 20):
        Shard.objects.bulk_create(Shard(job=job, report_ids=ids) for ids in some)
    return list(job.shards.order_by("pk").values_list("pk", flat=True))


def _unfinished(job: Job) -> QuerySet[Shard]:
    return job.shards.filter(job__state=Job.State.RUNNING, done=False).order_by("pk")


def wants_help(job: Job) -> bool:
    return _unfinished(job).filter(claimed=False).exists()


def processes_wanted(job: Job) -> int:
    """How many would each find enough to do."""
    return _unfinished(job).filter(claimed=False).count() // _SHARDS_PER_PROCESS


def _claim(job: Job) -> Shard | None:
    unclaimed = _unfinished(job).filter(claimed=False)
    while shard := unclaimed.first():
        if job.shards.filter(pk=shard.pk, claimed=False).update(claimed=True):
            return shard
    return None


def _do(job: Job, shard: Shard, work: Work) -> None:
    def check() -> None:
        if not _unfinished(job).filter(pk=shard.pk).exists():
            raise _Needless

    with suppress(_Needless):
        work(shard, check)


def help_with(job: Job, work: Work) -> None:
    while shard := _claim(job):
        _do(job, shard, work)


def complete(job: Job, run: Sequence[int], work: Work, progress: Callable[[float], None]) -> list[Any]:
    """Return the results of the next run of shards. Each worker is invited to help as soon as it is seen."""
    invited: set[str] = set()
    shards = job.shards.filter(pk__range=(run[0], run[-1])).order_by("pk")
    while unfinished := shards.filter(done=False).first():
        progress(shards.filter(done=True).count() / len(run))
        for name in set(workers.live_workers().values_list("name", flat=True)) - invited:
            jobs.invite(job, name)
            invited.add(name)
        jobs.check_running(job)
        claimed = _claim(job) if shards.filter(claimed=False).exists() else None
        _do(job, claimed or unfinished, work)
    return list(shards.values_list("result", flat=True))


@contextmanager
def storing(shard: Shard, result: Any) -> Iterator[None]:
    """A transaction that only the first worker to finish the shard gets into."""
    with transaction.atomic():
        if connection.vendor == "postgresql":
            # A machine that drops off the network here would hold the row for hours.
            connection.cursor().execute("SET LOCAL idle_in_transaction_session_timeout = '60s'")
        if not Shard.objects.filter(pk=shard.pk, done=False).update(done=True, result=result):
            raise _Needless
        yield
