"""Splits a job's reports over all workers. The job's own process works too, so it never waits for one.

No share has a lease. When none is left to claim, the job's process does the unfinished ones again itself, and
whoever finishes a share first stores it. So a worker that dies costs one share's time.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from django.db import connection, transaction
from django.db.models import QuerySet

from annotator.models import Job, Share
from annotator.services.background import jobs
from annotator.services.chunks import chunks

REPORTS_PER_SHARE = 2500

# Does a share, and stores it inside `storing`. Calling its second argument ends work that nobody needs.
Work = Callable[[Share, Callable[[], None]], None]


class _Needless(Exception):
    """Another worker has finished the share, or the job has ended."""


def share_out(job: Job, report_ids: Sequence[int]) -> None:
    for some in chunks(chunks(report_ids, REPORTS_PER_SHARE), 50):
        Share.objects.bulk_create(Share(job=job, report_ids=ids) for ids in some)


def _unfinished(job: Job) -> QuerySet[Share]:
    return job.shares.filter(job__state=Job.State.RUNNING, done=False).order_by("pk")


def wants_help(job: Job) -> bool:
    return _unfinished(job).filter(claimed=False).exists()


def _claim(job: Job) -> Share | None:
    unclaimed = _unfinished(job).filter(claimed=False)
    while share := unclaimed.first():
        if job.shares.filter(pk=share.pk, claimed=False).update(claimed=True):
            return share
    return None


def _do(job: Job, share: Share, work: Work) -> None:
    def check() -> None:
        if not _unfinished(job).filter(pk=share.pk).exists():
            raise _Needless

    with suppress(_Needless):
        work(share, check)


def help_with(job: Job, work: Work) -> None:
    while share := _claim(job):
        _do(job, share, work)


def complete(job: Job, work: Work, progress: Callable[[float], None]) -> list[Any]:
    """Return the shares' results in order. Each worker is invited to help as soon as it is seen."""
    invited: set[str] = set()
    total = job.shares.count()
    while unfinished := job.shares.filter(done=False).order_by("pk").first():
        progress(job.shares.filter(done=True).count() / total)
        for name in set(jobs.live_workers().values_list("name", flat=True)) - invited:
            jobs.invite(job, name)
            invited.add(name)
        jobs.check_running(job)
        _do(job, _claim(job) or unfinished, work)
    return list(job.shares.order_by("pk").values_list("result", flat=True))


@contextmanager
def storing(share: Share, result: Any) -> Iterator[None]:
    """A transaction that only the first worker to finish the share gets into."""
    with transaction.atomic():
        if connection.vendor == "postgresql":
            # A machine that drops off the network here would hold the row for hours.
            connection.cursor().execute("SET LOCAL idle_in_transaction_session_timeout = '60s'")
        if not Share.objects.filter(pk=share.pk, done=False).update(done=True, result=result):
            raise _Needless
        yield
