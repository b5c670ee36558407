"""The reading queue, with the same seats and the same blindness as in the browser."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any

from django.http import HttpRequest
from ninja import Router, Schema, Status
from pydantic import Field, StrictFloat, StrictInt

from annotator.api.base import READERS, Body, member_of
from annotator.models import Membership, QueueItem, Reading
from annotator.selectors.reading import own_readings, tasks
from annotator.selectors.reading.starting_marks import Marks
from annotator.services.learning import rounds
from annotator.services.privacy import audit
from annotator.services.reading import readings, seats
from mlcore.annotation import (
    Annotation,
    Relation,
    Span,
    agreeing,
    implied_labels,
    read_findings,
    read_rationales,
    read_relations,
    with_ids,
)
from mlcore.errors import Refusal
from mlcore.formats import record_json
from mlcore.scheme import Scheme, propagate, spelling

router = Router(tags=["Reading"])

# A state, or a number in its label's unit.
Answer = str | StrictInt | StrictFloat


class Task(Schema):
    item: int
    report: dict[str, Any]
    asked: list[str] = Field(description="The keys of the labels to answer.")
    suggested: dict[str, Answer] | None = Field(description="Null on a report that is read blind.")
    opinions: dict[str, dict[str, Answer | None]] | None = Field(
        description="For an adjudicator: each disputed label, with each reader's answer."
    )
    findings: list[dict[str, Any]] | None = Field(
        None,
        description="Those to start from: suggested, or agreed by the readers. Null on a report that is read "
        "blind. Only where the labels have details.",
    )
    disputed_findings: list[dict[str, dict[str, Any] | None]] | None = Field(
        None, description="For an adjudicator: each disputed finding, with each reader's version or null."
    )
    spans: list[dict[str, Any]] | None = Field(
        None,
        description="Those to start from, as in records. For an adjudicator, a disputed one has `only_by` or "
        "each reader's `states`. Null on a report that is read blind. Only where entities are asked for.",
    )
    relations: list[dict[str, Any]] | None = Field(None, description="Likewise, with `only_by`.")


class SpanIn(Body):
    id: str | StrictInt = Field("", description="For `relations` to name.")
    label: str
    ranges: list[tuple[StrictInt, StrictInt]]
    code: str = ""
    state: str = Field(
        "", description="Left out, it is not assessed, or that of your earlier revision stays."
    )


class RelationIn(Body):
    label: str
    source: str | StrictInt = Field(alias="from")
    target: str | StrictInt = Field(alias="to")


class ReadingIn(Body):
    labels: dict[str, Answer] = Field({}, description="A label that is left out is not assessed.")
    spans: list[SpanIn] | None = None
    relations: list[RelationIn] | None = Field(
        None, description="Between your `spans`. Left out, those of your earlier revision stay."
    )
    findings: list[dict[str, Any]] | None = Field(
        None, description="As in records. Left out, those of your earlier revision stay."
    )
    rationales: dict[str, list[tuple[StrictInt, StrictInt]]] | None = Field(
        None,
        description="By label: the ranges of the words that show it. Left out, those of your earlier "
        "revision stay, or for an adjudicator the readers', where the answer is the same.",
    )
    revision: int = Field(0, ge=0, description="To replace your own reading: its revision.")
    seconds: Annotated[float, Field(ge=0, allow_inf_nan=False)] | None = None


class ReadingOut(Schema):
    revision: int
    labels: dict[str, Answer] = Field(description="After propagation.")
    findings: list[dict[str, Any]] | None = Field(None, description="As stored, if the reading has any.")
    rationales: dict[str, list[list[int]]] | None = Field(None, description="As stored, if it has any.")
    spans: list[dict[str, Any]] | None = Field(None, description="As stored, if it looked for any.")
    relations: list[dict[str, Any]] | None = Field(None, description="Likewise.")
    counted: bool = Field(description="False if its seat had gone: it is kept, but makes no gold.")


def _item(request: HttpRequest, item_id: int) -> tuple[QueueItem, Membership]:
    member = member_of(request, READERS, items=item_id)
    return member.project.items.select_related("report").get(pk=item_id), member


@router.post("projects/{name}/next", response={200: Task, 204: None}, exclude_unset=True)
def take_next(request: HttpRequest, name: str) -> Status[dict[str, Any] | None]:
    """Holds the next report for you. Until you save or skip it, asking again gives the same one."""
    member = member_of(request, READERS, name=name)
    if (seat := seats.take_next(member)) is None:
        return Status(204, None)
    item = seat.item
    audit.note(request, reports=[item.report.external_id])
    task = tasks.prepare(item, member, seat)
    scheme = task.version.scheme
    labels = own_readings.implied(scheme, item, task.stated)
    opinions = {
        key: {who: state and scheme.by_key[key].exported(state) for who, state in said}
        for key, said in task.opinions.items()
    }
    fields: dict[str, Any] = {
        "item": item.pk,
        "report": record_json(item.report.as_record()),
        "asked": [label.key for label in tasks.asked(scheme, item)],
        "suggested": None if task.starts_empty else scheme.exported(labels),
        "opinions": opinions if task.adjudicating else None,
    }
    if task.findings is not None:
        found = task.findings if task.adjudicating else agreeing(scheme, labels, task.findings)
        fields["findings"] = None if task.starts_empty else [it.as_json() for it in found]
        disputed = [
            {side.reader: side.finding and side.finding.as_json() for side in it.sides}
            for it in task.disputed_findings
        ]
        fields["disputed_findings"] = disputed if task.adjudicating else None
    if task.marks is not None:
        fields |= {name: None if task.starts_empty else it for name, it in _marks_json(task.marks).items()}
    return Status(200, fields)


def _marks_json(marks: Marks) -> dict[str, list[dict[str, Any]]]:
    def filled(**fields: Any) -> dict[str, Any]:
        return {name: value for name, value in fields.items() if value}

    spans = with_ids(
        it.entity.stated.as_json() | filled(only_by=it.only_by, states=dict(it.states))
        for it in marks.entities
    )
    if marks.relations is None:
        return {"spans": spans}
    relations = [
        {name: link[name] for name in ("label", "from", "to")} | filled(only_by=it.only_by)
        for it, link in marks.linked
    ]
    return {"spans": spans, "relations": relations}


def _relations(scheme: Scheme, given: ReadingIn, spans: Sequence[Span]) -> tuple[Relation, ...] | None:
    if given.relations is None or not (given.relations or given.spans is not None):
        return None
    by_id = {str(it.id): span for it, span in zip(given.spans or (), spans, strict=True) if it.id != ""}
    if len(by_id) < sum(it.id != "" for it in given.spans or ()):
        raise Refusal("Two spans have the same id. Give each its own.")
    return read_relations(
        scheme, ((it.label, str(it.source), str(it.target)) for it in given.relations), by_id
    )


def _stated(scheme: Scheme, item: QueueItem, given: ReadingIn) -> Annotation:
    for key, answer in given.labels.items():
        if not isinstance(answer, str) and spelling(key, scheme.numbers) not in scheme.numbers:
            raise Refusal(f"labels.{key}: only a number label takes a number. Give its state as text.")
    labels = scheme.check_labels({key: str(answer) for key, answer in given.labels.items()})
    stated = Annotation.from_json(given.model_dump(include={"spans"}) | {"labels": labels})
    stated = replace(stated, relations=_relations(scheme, given, stated.spans or ()))
    if given.findings is None:
        return stated
    # A finding must fit its label's answer, but overrules a parent's denial as the label itself would.
    implied = propagate(scheme, labels)
    findings = read_findings(
        scheme, item.report.text, given.findings, {key: implied.get(key, it) for key, it in labels.items()}
    )
    labels = scheme.check_labels(implied_labels(findings)) | labels
    return replace(stated, labels=labels, findings=findings if findings or labels else None)


@router.post("items/{item_id}/reading", response=ReadingOut, exclude_unset=True)
def save_reading(request: HttpRequest, item_id: int, given: ReadingIn) -> dict[str, Any]:
    """Stores your `labels`, `findings`, `spans`, `relations` and `rationales`. A repeat stores nothing."""
    item, member = _item(request, item_id)
    project = member.project
    stated = _stated(project.scheme, item, given)
    if stated.is_empty:
        raise Refusal("The reading is empty. Give each label that you assessed a state.")
    if unasked := item.only_labels and stated.labels.keys() - set(item.only_labels):
        raise Refusal(f"This item does not ask for '{min(unasked)}'. Answer: {', '.join(item.only_labels)}.")
    labels = own_readings.implied(project.scheme, item, stated.labels)
    rationales = read_rationales(project.scheme, item.report.text, given.rationales or {}, labels)
    answers = readings.Submission(
        project.version,
        replace(stated, rationales=rationales),
        given.revision,
        given.seconds,
        round_id=project.current_round_id,
        replaces_rationales=given.rationales is not None,
    )
    reading = readings.submit(item, member, answers)
    rounds.launch_if_due(project)
    return reading.annotation.as_json() | {
        "labels": reading.version.scheme.exported(reading.annotation.labels),
        "revision": reading.revision,
        "counted": reading.kind != Reading.Kind.LATE,
    }


@router.post("items/{item_id}/skip", response={204: None})
def skip_item(request: HttpRequest, item_id: int) -> Status[None]:
    """Passes the report on to other readers."""
    seats.skip(*_item(request, item_id))
    return Status(204, None)
