"""How common each label is."""

from typing import Any, Literal

from django.http import HttpRequest
from ninja import Query, Router, Schema

from annotator.api.base import ADMINS, Body, member_of
from annotator.selectors.prevalence import estimates
from annotator.services.learning import enlargement

router = Router(tags=["Prevalence"])


class Asked(Schema):
    label: list[str] = []
    by: str = ""
    per: Literal["report", "patient"] = "report"
    margin: float | None = None


class ReadingsIn(Body):
    label: list[str] = []
    by: str = ""
    per: Literal["report", "patient"] = "report"
    # Needed. Left out, it is refused in words, once the caller is known to be an admin.
    margin: float = 0


class RowOut(Schema):
    label: str
    state: str
    group: str | None
    reports: int
    patients: int | None = None
    estimate: float | None
    low: float | None
    high: float | None
    read_blind: int
    why_none: str | None
    more_readings: int | None = None


class PrevalenceOut(Schema):
    rows: list[RowOut]
    per: str
    notes: list[str]
    more_readings: int | None = None


class QueuedOut(Schema):
    queued: int


@router.get("projects/{name}/prevalence", response=PrevalenceOut, exclude_unset=True)
def get_prevalence(request: HttpRequest, name: str, asked: Query[Asked]) -> dict[str, Any]:
    """How common each label is, with the options and the answer of `goldread prevalence --json`."""
    project = member_of(request, ADMINS, name=name).project
    return estimates.of_project(project, asked.label, asked.by, asked.per).as_json(asked.margin)


@router.post("projects/{name}/prevalence/readings", response=QueuedOut)
def queue_blind_readings(request: HttpRequest, name: str, asked: ReadingsIn) -> dict[str, int]:
    """Draws and queues the blind readings for ± `margin` percentage points, less those that wait."""
    project = member_of(request, ADMINS, name=name).project
    table = estimates.of_project(project, asked.label, asked.by, asked.per)
    return {"queued": enlargement.enlarge_for(table, asked.margin)}
