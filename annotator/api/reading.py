"""The reading queue, with the same seats and the same blindness as in the browser."""

from typing import Annotated, Any

from django.http import HttpRequest
from ninja import Router, Schema, Status
from pydantic import Field, StrictInt

from annotator.api.base import READERS, Body, member_of
from annotator.models import Membership, QueueItem, Reading
from annotator.selectors.reading import own_readings, tasks
from annotator.services.learning import rounds
from annotator.services.privacy import audit
from annotator.services.reading import readings, seats
from mlcore.annotation import Annotation
from mlcore.errors import Refusal
from mlcore.formats import record_json

router = Router(tags=["Reading"])


class Task(Schema):
    item: int
    report: dict[str, Any]
    asked: list[str] = Field(description="The keys of the labels to answer.")
    suggested: dict[str, str] | None = Field(description="Null on a report that is read blind.")
    opinions: dict[str, dict[str, str | None]] | None = Field(
        description="For an adjudicator: each disputed label, with each reader's answer."
    )


class SpanIn(Body):
    label: str
    ranges: list[tuple[StrictInt, StrictInt]]
    code: str = ""


class ReadingIn(Body):
    labels: dict[str, str] = Field({}, description="A label that is left out is not assessed.")
    spans: list[SpanIn] | None = None
    revision: int = Field(0, ge=0, description="To replace your own reading: its revision.")
    seconds: Annotated[float, Field(ge=0, allow_inf_nan=False)] | None = None


class ReadingOut(Schema):
    revision: int
    labels: dict[str, str] = Field(description="After propagation.")
    counted: bool = Field(description="False if its seat had gone: it is kept, but makes no gold.")


def _item(request: HttpRequest, item_id: int) -> tuple[QueueItem, Membership]:
    member = member_of(request, READERS, items=item_id)
    return member.project.items.select_related("report").get(pk=item_id), member


@router.post("projects/{name}/next", response={200: Task, 204: None})
def take_next(request: HttpRequest, name: str) -> Status[dict[str, Any] | None]:
    """Holds the next report for you. Until you save or skip it, asking again gives the same one."""
    member = member_of(request, READERS, name=name)
    if (seat := seats.take_next(member)) is None:
        return Status(204, None)
    item = seat.item
    audit.note(request, reports=[item.report.external_id])
    task = tasks.prepare(item, member, seat)
    scheme = task.version.scheme
    fields = {
        "item": item.pk,
        "report": record_json(item.report.as_record()),
        "asked": [label.key for label in tasks.asked(scheme, item)],
        "suggested": None if task.starts_empty else own_readings.implied(scheme, item, task.stated),
        "opinions": {key: dict(said) for key, said in task.opinions.items()} if task.adjudicating else None,
    }
    return Status(200, fields)


@router.post("items/{item_id}/reading", response=ReadingOut)
def save_reading(request: HttpRequest, item_id: int, given: ReadingIn) -> dict[str, Any]:
    """Stores your `labels` and `spans`. Sending it again stores nothing more."""
    item, member = _item(request, item_id)
    project = member.project
    stated = Annotation.from_json(given.model_dump()).with_labels(project.scheme.check_labels(given.labels))
    if stated.is_empty:
        raise Refusal("The reading is empty. Give each label that you assessed a state.")
    if unasked := item.only_labels and stated.labels.keys() - set(item.only_labels):
        raise Refusal(f"This item does not ask for '{min(unasked)}'. Answer: {', '.join(item.only_labels)}.")
    answers = readings.Submission(
        project.version, stated, given.revision, given.seconds, round_id=project.current_round_id
    )
    reading = readings.submit(item, member, answers)
    rounds.launch_if_due(project)
    return reading.annotation.as_json() | {
        "revision": reading.revision,
        "counted": reading.kind != Reading.Kind.LATE,
    }


@router.post("items/{item_id}/skip", response={204: None})
def skip_item(request: HttpRequest, item_id: int) -> Status[None]:
    """Passes the report on to other readers."""
    seats.skip(*_item(request, item_id))
    return Status(204, None)
