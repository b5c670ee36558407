"""Searches with and, or and not, and the cohorts that are saved from them."""

from typing import Any

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema, Status

from annotator.api.base import ADMINS, Body, member_of
from annotator.api.jobs import JobOut
from annotator.models import Cohort, Job
from annotator.selectors.cohorts.standing import Standing, summary
from annotator.services import cohorts, downloads

router = Router(tags=["Cohorts"])


class SearchIn(Body):
    criteria: dict[str, Any] = Field({}, description="The manual's page on cohorts gives their form.")


class CohortIn(SearchIn):
    name: str = ""


class CohortExportIn(Body):
    format: str = "jsonl"
    by: str = Field("patient", description="What a row stands for: patient or report.")


class SampleIn(Body):
    size: int = cohorts.USUAL_SAMPLE


class CohortOut(Schema):
    id: int | None
    name: str
    criteria: dict[str, Any]
    told: str | None
    fault: str | None


class ErrorsOut(Schema):
    among: int
    read_blind: int
    estimate: float | None
    low: float | None
    high: float | None
    why_none: str | None


class SampleOut(Schema):
    round: int | None
    size: int
    waiting: int
    read: int
    confirmed: int | None


class CountedOut(CohortOut):
    reports: int
    patients: int
    confirmed: int
    undecided: int
    unfamiliar: int
    false_inclusions: ErrorsOut
    misses: ErrorsOut
    sample: SampleOut | None


class SentOut(Schema):
    queued: int


def _cohort(request: HttpRequest, name: str, cohort_id: int) -> Cohort:
    return get_object_or_404(member_of(request, ADMINS, name=name).project.cohorts, pk=cohort_id)


@router.post("projects/{name}/search", response=CountedOut)
def count_matches(request: HttpRequest, name: str, asked: SearchIn) -> dict[str, Any]:
    """Counts what meets the `criteria`, as for a cohort, and saves nothing."""
    return Standing(
        Cohort(project=member_of(request, ADMINS, name=name).project, criteria=asked.criteria)
    ).as_json()


@router.get("projects/{name}/cohorts", response=list[CohortOut])
def list_cohorts(request: HttpRequest, name: str) -> list[dict[str, Any]]:
    """The saved cohorts, oldest first. One that no longer fits the scheme has a `fault`."""
    project = member_of(request, ADMINS, name=name).project
    return [summary(it, project.scheme) for it in project.cohorts.order_by("pk")]


@router.post("projects/{name}/cohorts", response={201: CountedOut})
def create_cohort(request: HttpRequest, name: str, asked: CohortIn) -> Status[dict[str, Any]]:
    """Saves `criteria` under a `name`."""
    member = member_of(request, ADMINS, name=name)
    return Status(
        201, Standing(cohorts.save(member.project, asked.name, asked.criteria, member.user)).as_json()
    )


@router.get("projects/{name}/cohorts/{int:cohort_id}", response=CountedOut)
def get_cohort(request: HttpRequest, name: str, cohort_id: int) -> dict[str, Any]:
    """Its reports and patients, its expected false inclusions and misses, and its sample's result."""
    return Standing(_cohort(request, name, cohort_id)).as_json()


@router.patch("projects/{name}/cohorts/{int:cohort_id}", response=CountedOut)
def change_cohort(request: HttpRequest, name: str, cohort_id: int, asked: CohortIn) -> dict[str, Any]:
    """Changes its `name`, its `criteria` or both."""
    cohort = _cohort(request, name, cohort_id)
    fields = {"name": cohort.name, "criteria": cohort.criteria} | asked.model_dump(exclude_unset=True)
    return Standing(cohorts.save(cohort.project, cohort=cohort, **fields)).as_json()


@router.delete("projects/{name}/cohorts/{int:cohort_id}", response={204: None})
def delete_cohort(request: HttpRequest, name: str, cohort_id: int) -> Status[None]:
    """Deletes it. Its reports and their readings stay."""
    cohorts.delete(_cohort(request, name, cohort_id))
    return Status(204, None)


@router.post("projects/{name}/cohorts/{int:cohort_id}/exports", response={202: JobOut})
def export_cohort(request: HttpRequest, name: str, cohort_id: int, asked: CohortExportIn) -> Status[Job]:
    """Writes a file with a row for each patient, or `by` report."""
    author = member_of(request, ADMINS, name=name).user
    return Status(
        202, downloads.launch_cohort(_cohort(request, name, cohort_id), author, asked.format, asked.by)
    )


@router.post("projects/{name}/cohorts/{int:cohort_id}/sample", response=SentOut)
def send_sample(request: HttpRequest, name: str, cohort_id: int, asked: SampleIn) -> dict[str, int]:
    """Queues `size` random members for blind reading, or none while the last sample waits."""
    return {"queued": cohorts.send_sample(_cohort(request, name, cohort_id), asked.size)}
