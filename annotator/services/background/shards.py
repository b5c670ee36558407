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
from annotator.storage.bulk import chunks

REPORTS_PER_SHARD = 2500

# Does a shard, and stores it inside `storing`. Calling its second argument ends work that nobody needs.
Work = Callable[[Shard, Callable[[], None]], None]


class _Needless(Exception):
    """Another worker has finished the shard, or the job has ended."""


def deal_out(job: Job, report_ids: Sequence[int]) -> None:
    for some in chunks(chunks(report_ids, REPORTS_PER_SHARD), 50):
        Shard.objects.bulk_create(Shard(job=job, report_ids=ids) for ids in some)


def _unfinished(job: Job) -> QuerySet[Shard]:
    return job.shards.filter(job__state=Job.State.RUNNING, done=False).order_by("pk")


def wants_help(job: Job) -> bool:
    return _unfinished(job).filter(claimed=False).exists()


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


def complete(job: Job, work: Work, progress: Callable[[float], None]) -> list[Any]:
    """Return the shards' results in order. Each worker is invited to help as soon as it is seen."""
    invited: set[str] = set()
    total = job.shards.count()
    while unfinished := job.shards.filter(done=False).order_by("pk").first():
        progress(job.shards.filter(done=True).count() / total)
        for name in set(workers.live_workers().values_list("name", flat=True)) - invited:
            jobs.invite(job, name)
            invited.add(name)
        jobs.check_running(job)
        _do(job, _claim(job) or unfinished, work)
    return list(job.shards.order_by("pk").values_list("result", flat=True))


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
