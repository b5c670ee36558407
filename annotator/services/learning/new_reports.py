"""Launches the labelling of the reports that came after the current round. `jobs.new_reports` does it."""

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef

from annotator.models import Job, Prediction, Project, Round
from annotator.models.reports import ReportQuerySet
from annotator.services.background import jobs


def unlabelled(project: Project) -> ReportQuerySet:
    stored = Prediction.objects.filter(round=project.current_round_id or 0, report=OuterRef("pk"))
    return project.reports.included().filter(~Exists(stored))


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
