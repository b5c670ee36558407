"""Launches the labelling of the reports that came after the current round. `jobs.new_reports` does it."""

from collections.abc import Sequence

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef

from annotator.models import Job, Prediction, Project, Report, Round
from annotator.models.reports import ReportQuerySet
from annotator.services.background import jobs

# In a round's summary: the last report that it was given, and how many before that it left out as excluded.
_REACH, _LEFT_OUT = "reach", "left_out"


def for_summary(project: Project, report_ids: Sequence[int]) -> dict[str, int]:
    """From the sorted reports of a round. With this, what it lacks is found without a look at them all."""
    reach = report_ids[-1] if report_ids else 0
    return {_REACH: reach, _LEFT_OUT: project.reports.filter(pk__lte=reach).count() - len(report_ids)}


def reach_of(round_: Round | None) -> int:
    """No report after this one was there for the round. 0 if that is not known."""
    return int(round_.summary.get(_REACH, 0)) if round_ else 0


def unlabelled(project: Project) -> ReportQuerySet:
    round_ = project.current_round
    lacks = ~Exists(Prediction.objects.filter(round=project.current_round_id or 0, report=OuterRef("pk")))
    if round_ and (reach := reach_of(round_)):
        still_out = project.reports.filter(lacks, exclusion__gt="", pk__lte=reach)
        if still_out.count() == round_.summary[_LEFT_OUT]:
            # In a subquery, or SQLite would go through the project's index.
            return Report.objects.filter(
                lacks, pk__in=project.reports.filter(pk__gt=reach).values("pk")
            ).included()
    return project.reports.included().filter(lacks)


def launch(project: Project, author: User | None = None) -> Job:
    # One that is under way has made its list already, so it must not pass for a later import's.
    last_import = project.batches.order_by("pk").values_list("pk", flat=True).last()
    params = {"batch": last_import, "round": project.current_round_id}
    return jobs.launch(project, Job.Kind.NEW_REPORTS, params, author)


def follow(round_: Round) -> None:
    """As a round publishes: reports that were imported to be labelled while it ran need its model too."""
    project = round_.project
    asked = project.jobs.filter(kind=Job.Kind.NEW_REPORTS, created_at__gte=round_.job.created_at)
    if asked.exists() and unlabelled(project).exists():
        launch(project, round_.job.author)
