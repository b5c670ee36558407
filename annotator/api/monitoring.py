"""Drift, and labels for the reports that came after the last round."""

from typing import Any

from django.http import HttpRequest
from ninja import Router, Schema, Status

from annotator.api.base import ADMINS, member_of
from annotator.api.jobs import JobOut
from annotator.models import Job
from annotator.selectors.monitoring.alerts import Monitor
from annotator.services.learning import new_reports

router = Router(tags=["Monitoring"])


class AlertOut(Schema):
    kind: str
    message: str
    run_round: bool


class ShiftOut(Schema):
    label: str
    state: str
    share: float
    before: float


class ErrorOut(Schema):
    estimate: float
    low: float
    high: float


class TallyOut(Schema):
    month: str | None
    site: str | None
    reports: int
    labelled: int
    unfamiliar: int | None
    unfamiliar_share: float | None
    new_words: int
    shifts: list[ShiftOut]
    audited: int
    wrong: int
    error: ErrorOut | None


class MonitorOut(Schema):
    round: int | None
    needs_a_look: bool
    run_round: bool
    alerts: list[AlertOut]
    notes: list[str]
    since_training: TallyOut
    rows: list[TallyOut]


@router.get("projects/{name}/monitor", response=MonitorOut)
def get_monitor(request: HttpRequest, name: str) -> dict[str, Any]:
    """Drift by month and site, as `goldread monitor --json` gives it."""
    return Monitor(member_of(request, ADMINS, name=name).project).as_json()


@router.post("projects/{name}/monitor/label", response={202: JobOut})
def label_new_reports(request: HttpRequest, name: str) -> Status[Job]:
    """Labels the imported reports that the current model has not, and queues a small blind sample."""
    member = member_of(request, ADMINS, name=name)
    return Status(202, new_reports.launch(member.project, member.user))
