"""What can leave a project, as JSON-ready objects."""

import shutil
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from django.db.models import Case, QuerySet, When

from annotator.models import Prediction, Project, Report
from annotator.models.rounds import unpack_states
from annotator.models.schemes import scheme_of
from annotator.services.chunks import chunks
from annotator.services.reading import queue, suggestions
from mlcore.errors import Refusal
from mlcore.formats import record_json
from mlcore.labelling import by_state, prediction_json
from mlcore.records import Record, spans_from_json
from mlcore.spans.entities import Entity
from mlcore.spans.rules import SpanRules

Objects = Iterator[dict[str, Any]]
Reports = QuerySet[Report]

_PREDICTED = ("report", "states", "probabilities", "entities")


def _records(reports: Reports, *more: str) -> Iterator[tuple[Record, tuple[Any, ...]]]:
    """Each report's record and further fields, without the cost of model instances."""
    columns = "external_id", "text", "site", "patient", "date", "meta"
    for row in reports.order_by("pk").values_list(*columns, *more).iterator(chunk_size=2000):
        yield Record(*row[: len(columns)]), row[len(columns) :]


def gold(project: Project, reports: Reports) -> Objects:
    numbers = dict(project.versions.values_list("pk", "number"))
    fields = (f"gold__{name}" for name in ("labels", "spans", "source", "readers", "version"))
    rows = _records(reports.filter(gold__project=project), "split", *fields)
    for record, (split, labels, spans, source, readers, version_id) in rows:
        keys = scheme_of(version_id).by_key.keys()
        # The scheme's order first, whatever order the database keeps a JSON object's keys in.
        labels = {key: labels[key] for key in [*keys, *sorted(labels.keys() - keys)] if key in labels}
        yield record_json(replace(record, labels=labels, spans=spans_from_json(spans))) | {
            "split": split,
            "source": source,
            "readers": readers,
            "scheme_version": numbers[version_id],
        }


def unlabelled(project: Project, reports: Reports) -> Objects:
    return (record_json(record) for record, _ in _records(reports))


def queued(project: Project, reports: Reports) -> Objects:
    reread = Case(When(report__gold__isnull=True, then=0), default=1)
    items = queue.waiting(project).filter(report__in=reports).select_related("report")
    for item in items.order_by(reread, "priority", "pk").iterator(chunk_size=2000):
        yield record_json(item.report.as_record()) | {"reason": item.reason}


def predictions(project: Project, reports: Reports, *, with_text: bool = False) -> Objects:
    """The current model's labels and entities, or the rules' for a report that no round has scored yet."""
    round_, rules = project.current_round, suggestions.labeler(project.version.pk)
    span_rules = SpanRules(project.scheme) if project.scheme.spans else None
    for chunk in chunks(_records(reports, "pk")):
        rows = Prediction.objects.filter(round=round_, report__in=[pk for _, (pk,) in chunk])
        scored = {row.report: row for row in rows.values_list(*_PREDICTED, named=True)}
        for record, (pk,) in chunk:
            found, row = rules.label(record.text), scored.get(pk)
            entities: list[Entity] | None
            if row and row.entities is not None:
                entities = [Entity.from_json(entity) for entity in row.entities]
            else:
                entities = span_rules.find(record.text) if span_rules else None
            if round_ and row:
                fields = prediction_json(record, unpack_states(round_.scheme, row.states), found, entities)
                fields["probabilities"] = by_state(
                    round_.scheme, np.frombuffer(row.probabilities, "<f2").tolist()
                )
            else:
                fields = prediction_json(record, found.labels, found, entities)
            yield fields | {"text": record.text} if with_text else fields


def automatic(project: Project, reports: Reports) -> Objects:
    if round_ := project.current_round:
        rows = round_.predictions.filter(automatic=True, report__in=reports, report__gold=None)
        for row in rows.select_related("report").order_by("report").iterator(chunk_size=2000):
            record = row.report.as_record(unpack_states(round_.scheme, row.states))
            yield record_json(record) | {"source": "automatic"}


EXPORTS: dict[str, Callable[[Project, Reports], Objects]] = {
    "gold": gold,
    "reports": unlabelled,
    "queue": queued,
    "predictions": predictions,
    "auto": automatic,
}


def model_folder(project: Project) -> Path:
    if project.current_round is None:
        raise Refusal(f"The project '{project.name}' has no model yet. Run a round first.")
    return project.current_round.model_folder


def copy_model(project: Project, target: Path) -> None:
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise Refusal(f"{target} is not an empty folder. Name a new one.")
    shutil.copytree(model_folder(project), target, dirs_exist_ok=True)
