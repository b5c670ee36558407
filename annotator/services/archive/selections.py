"""Jobs that act on many reports at once: a search's whole result, or an import."""

from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from typing import Any

from django.db.models import QuerySet
from django.urls import reverse

from annotator.models import Job, Membership, Reason, Report
from annotator.selectors import follow_ups, search
from annotator.selectors.columns.reports import Columns
from annotator.selectors.export import follow_up_table
from annotator.selectors.export.export_file import Export
from annotator.selectors.scheme import scheme_use
from annotator.services import downloads
from annotator.services.archive import exclusions, taking_back
from annotator.services.background import jobs
from annotator.services.reading import queue
from mlcore.errors import Refusal
from mlcore.formats import WRITERS


def launch(member: Membership, action: str, query: search.Query | None = None, **details: Any) -> Job:
    # What a search finds depends on who asks.
    selected = {"query": asdict(query), "user": member.user_id} if query else {}
    params = {"action": action} | selected | details
    return jobs.launch(member.project, Job.Kind.SELECTION, params, member.user)


def perform(job: Job) -> None:
    # A first try may have passed the point of no return.
    jobs.report_progress(job, "Finding the reports", max(job.progress, 0.1))
    _ACTIONS[job.params["action"]](job)


def _reports(job: Job) -> QuerySet[Report]:
    member = Membership(project=job.project, user_id=job.params["user"])
    member = job.project.members.filter(user=member.user_id).first() or member
    return search.find(member, search.Query(**job.params["query"]))


def _report_ids(job: Job) -> list[int]:
    report_ids = list(_reports(job).order_by("pk").values_list("pk", flat=True))
    # The last point at which cancelling leaves everything as it was.
    jobs.report_progress(job, f"Changing {len(report_ids):,} reports", Job.POINT_OF_NO_RETURN)
    return report_ids


def _finish(job: Job, message: str, route: str = "reports") -> None:
    query = search.Query(**job.params.get("query", {})).parameters()
    # The search as it was would find none of the reports that have just been excluded or restored.
    if job.params["action"] in ("exclude", "restore"):
        query["excluded"] = "either"
    if job.retried and job.params["action"] in ("exclude", "restore", "assess"):
        message += " That leaves out any from a first try, whose worker was lost."
    jobs.finish(job, message, url=reverse(route, args=[job.project.name], query=query))


def _queue(job: Job) -> None:
    _request(job, _report_ids(job))


def _mark(job: Job) -> None:
    _request(job, scheme_use.unmarked_reports(job.project))


def _request(job: Job, report_ids: list[int]) -> None:
    # A report that the first try queued may have been read since, and must not be asked for again.
    since = job.project.items.filter(created_at__gte=job.created_at, reason=Reason.REQUESTED)
    done = set(since.values_list("report", flat=True) if job.retried else ()).intersection(report_ids)
    queued = len(done) + queue.request(job.project, (pk for pk in report_ids if pk not in done))
    left = len(report_ids) - queued
    _finish(
        job, f"Reports queued: {queued:,}." + (f" Waiting already, or excluded: {left:,}." if left else "")
    )


def _export(job: Job) -> None:
    project, found = job.project, _reports(job).filter(exclusion="")
    export = Export(**{name: job.params[name] for name in ("what", "format", "by") if name in job.params})
    sought = search.Query(**job.params["query"]).condition
    # A search for a report's other labels does not say which of its findings are meant.
    if sought and not sought.is_about_findings(project.scheme):
        sought = None
    name = f"{export.file_name(project).removesuffix(export.writer.suffix)}-selection{export.writer.suffix}"
    write, remarks = partial(export.write, project, found, sought=sought), export.remarks(project, found)
    downloads.offer(job, name, write, remarks, reports=export.report_ids(project, found))


def _follow_ups(job: Job) -> None:
    project, shown, format = job.project, job.params["show"], job.params["format"]
    reports = Columns(project)
    found = follow_ups.described(project, follow_ups.find(reports).only(shown))
    name = f"{project.name}-follow-ups{shown and '-'}{shown}{WRITERS[format].suffix}"
    missing = follow_ups.unanswered(reports)
    remarks = f" Reports that are neither read nor scored for follow-ups: {missing:,}." if missing else ""
    held = [report.external_id for it in found for report in (it.report, it.later) if report]
    downloads.offer(
        job, name, partial(follow_up_table.write, project.scheme, found, format), remarks, reports=held
    )


def _exclude(job: Job) -> None:
    count = exclusions.exclude(job.project, _report_ids(job), job.params["reason"])
    _finish(job, f"Reports excluded: {count:,}.")


def _restore(job: Job) -> None:
    _finish(job, f"Reports restored: {exclusions.restore(job.project, _report_ids(job)):,}.")


def _assess(job: Job) -> None:
    queued, found = queue.queue_missing(job.project, job.params["keys"])
    message = f"Reports queued for the missing labels alone: {queued:,}."
    if queued < found:
        message += f" Waiting already: {found - queued:,}. Queue these again once they are read."
    _finish(job, message, "scheme")


def _take_back(job: Job) -> None:
    batch = job.project.batches.filter(pk=job.params["batch"]).first()
    if batch is None:
        raise Refusal(taking_back.ALREADY)
    with taking_back.undoing(batch, job.author_id) as corrected:
        undone = f" Corrections undone: {corrected:,}." if corrected else ""
        _finish(
            job,
            f"The import was taken back. Reports removed: {batch.added - corrected:,}.{undone}",
            "batches",
        )


_ACTIONS: dict[str, Callable[[Job], None]] = {
    "queue": _queue,
    "export": _export,
    "follow_ups": _follow_ups,
    "exclude": _exclude,
    "restore": _restore,
    "assess": _assess,
    "mark": _mark,
    "take_back": _take_back,
}
