"""Projects and their rounds."""

from datetime import datetime
from typing import TYPE_CHECKING, Any

from django.http import HttpRequest
from ninja import Field, Router, Schema, Status
from pydantic import ConfigDict

from annotator.api.base import ADMINS, body_like, member_of
from annotator.api.jobs import JobOut
from annotator.models import Job, Membership, Role, Round
from annotator.selectors import label_standing, next_step, progress
from annotator.selectors.evaluation import entity_scores, finding_scores, label_scores, learning_curve
from annotator.services.background import jobs
from annotator.services.learning import rounds
from mlcore.evaluation import wording
from mlcore.loop import LabelStatus, RoundSettings

router = Router(tags=["Projects and rounds"])

if TYPE_CHECKING:
    from pydantic import BaseModel as RoundIn
else:

    class RoundIn(body_like(RoundSettings)):
        model_config = ConfigDict(title="RoundSettings")

        llm: int = Field(0, description="First ask the language model about up to this many more reports.")


class ProjectOut(Schema):
    name: str
    roles: list[Role]
    scheme_version: int
    scheme: dict[str, Any]


class RoundOut(Schema):
    number: int
    published_at: datetime
    settings: dict[str, Any]
    scored: int
    automatic: int
    queued: dict[str, int]
    voters: list[str] = Field([], description="Those that voted beside the rules and the model.")


class LabelStandingOut(Schema):
    key: str
    title: str
    status: LabelStatus
    advice: str
    examples: int | None
    f1: float | None
    doubted: int | None
    changed: float | None


class StandingsOut(Schema):
    round: int | None
    labels: list[LabelStandingOut]


class LinkOut(Schema):
    text: str
    url: str


class StepOut(Schema):
    key: str
    stage: next_step.Stage
    title: str
    why: str
    action: LinkOut | None
    onward: LinkOut | None


class CountsOut(Schema):
    reports: int
    gold: int
    automatic: int
    evaluation: int
    evaluation_read: int
    waiting: int = Field(validation_alias="waiting_total")
    disputed: int


class PointOut(Schema):
    round: int
    readings: int
    f1: float
    low: float
    high: float


class OverviewOut(Schema):
    next: StepOut
    waiting_for_you: int = Field(description="Counted up to 1,000.")
    counts: CountsOut | None = Field(None, description="For admins.")
    curve: list[PointOut] | None = Field(None, description="For admins: micro F1, or else exact entity F1.")


class ScoresOut(Schema):
    round: int | None = None
    labels: dict[str, Any] | None = None
    findings: dict[str, Any] | None = None
    entities: dict[str, Any] | None = Field(None, description="With their states and codes.")
    relations: dict[str, Any] | None = None
    entity_curve: list[PointOut] = Field([], description="Exact entity F1 by round.")
    relation_curve: list[PointOut] = Field([], description="Relation F1 from the text, by round.")


def _points(curve: learning_curve.Curve) -> list[dict[str, Any]]:
    return [
        {"round": it.round.number, "readings": it.readings, "f1": f1.value, "low": f1.low, "high": f1.high}
        for it in curve.points
        if (f1 := it.f1.model)
    ]


def _project(member: Membership) -> dict[str, Any]:
    version = member.project.version
    return {
        "name": member.project.name,
        "roles": member.roles,
        "scheme_version": version.number,
        "scheme": version.scheme.model_dump(mode="json", by_alias=True),
    }


def _round(round_: Round) -> dict[str, Any]:
    return {**vars(round_), **round_.summary}


@router.get("projects", response=list[ProjectOut])
def list_projects(request: HttpRequest) -> list[dict[str, Any]]:
    """Your projects, each with your roles and its scheme."""
    members = Membership.objects.filter(user=request.user.pk).select_related("project")
    return [_project(member) for member in members.order_by("project__name")]


@router.get("projects/{name}", response=ProjectOut)
def get_project(request: HttpRequest, name: str) -> dict[str, Any]:
    """Your roles in one project, and its scheme."""
    return _project(member_of(request, tuple(Role), name=name))


@router.get("projects/{name}/overview", response=OverviewOut)
def get_overview(request: HttpRequest, name: str) -> dict[str, Any]:
    """Your next step. An admin also gets the counts and the learning curve."""
    member = member_of(request, tuple(Role), name=name)
    mine = progress.of_reader(member)
    if not member.is_admin:
        return {"next": next_step.for_reader(member, mine), "waiting_for_you": mine.waiting}
    jobs.fail_abandoned()
    counts, (curve, _) = progress.of_project(member.project), learning_curve.main(member.project)
    return {
        "next": next_step.for_admin(member.project, counts, member, mine.waiting),
        "waiting_for_you": mine.waiting,
        "counts": counts,
        "curve": _points(curve),
    }


@router.get("projects/{name}/scores", response=ScoresOut)
def get_scores(request: HttpRequest, name: str) -> dict[str, Any]:
    """The current round's scores on the evaluation set, each part as `goldread evaluate --json` gives it."""
    project = member_of(request, ADMINS, name=name).project
    if (round_ := project.current_round) is None:
        return {}
    scheme = round_.scheme
    parts = {
        "labels": scheme.classified.labels and label_scores.of_round(round_).evaluation,
        "findings": scheme.has_values and finding_scores.of_round(round_).evaluation,
        "entities": scheme.spans and entity_scores.of_round(round_).evaluation,
        "relations": scheme.relations and entity_scores.relations(round_).evaluation,
    }
    return {name: wording.as_json(it) for name, it in parts.items() if it} | {
        "round": round_.number,
        "entity_curve": _points(learning_curve.of_entities(project)),
        "relation_curve": _points(learning_curve.of_relations(project)),
    }


@router.get("projects/{name}/rounds", response=list[RoundOut])
def list_rounds(request: HttpRequest, name: str) -> list[dict[str, Any]]:
    """The finished rounds, oldest first."""
    return [_round(it) for it in member_of(request, ADMINS, name=name).project.rounds.published()]


@router.get("projects/{name}/standing", response=StandingsOut)
def get_standing(request: HttpRequest, name: str) -> label_standing.Standings:
    """Which labels have settled and what the others need, after the last round that trained."""
    return label_standing.of_project(member_of(request, ADMINS, name=name).project)


@router.post("projects/{name}/rounds", response={202: JobOut})
def launch_round(request: HttpRequest, name: str, settings: RoundIn) -> Status[Job]:
    """Launches a round with the options of `goldread run_round`. Send `{}` for the defaults."""
    member, given = member_of(request, ADMINS, name=name), settings.model_dump()
    llm = given.pop("llm")
    return Status(202, rounds.launch(member.project, RoundSettings(**given), member.user, llm=llm))
