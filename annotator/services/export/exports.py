"""What can leave a project, as JSON-ready objects."""

import shutil
import struct
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from django.db.models import Case, QuerySet, When

from annotator.models import Prediction, Project, Report
from annotator.models.rounds import unpack_states
from annotator.services.chunks import chunks
from annotator.services.privacy import withdrawn
from annotator.services.reading import queue, suggestions
from mlcore.errors import Refusal
from mlcore.formats import record_json
from mlcore.labelling import by_state, prediction_json
from mlcore.records import Record, spans_from_json
from mlcore.spans.entities import Entity
from mlcore.spans.rules import SpanRules

Objects = Iterator[dict[str, Any]]
Reports = QuerySet[Report]

_COLUMNS = ("external_id", "text", "site", "patient", "date", "meta")
_PREDICTED = ("report", "states", "probabilities", "entities")


def _rows(reports: Reports, *more: str) -> Iterator[tuple[Any, ...]]:
    """Each report's `_COLUMNS` and further fields, without the cost of model instances."""
    return reports.order_by("pk").values_list(*_COLUMNS, *more).iterator(chunk_size=2000)


def gold(project: Project, reports: Reports) -> Objects:
    keys_of = {version.number: version.scheme.by_key.keys() for version in project.versions.all()}
    fields = (f"gold__{name}" for name in ("labels", "spans", "source", "readers", "version__number"))
    for row in _rows(reports.filter(gold__project=project), "split", *fields):
        split, labels, spans, source, readers, number = row[len(_COLUMNS) :]
        # The scheme's order first, whatever order the database keeps a JSON object's keys in.
        labels = {key: labels.pop(key) for key in keys_of[number] if key in labels} | dict(
            sorted(labels.items())
        )
        columns: tuple[Any, ...] = *row[: len(_COLUMNS)], labels, split, spans_from_json(spans)
        provenance = {"split": split, "source": source, "readers": readers, "scheme_version": number}
        yield record_json(Record(*columns)) | provenance


def unlabelled(project: Project, reports: Reports) -> Objects:
    return (record_json(Record(*row)) for row in _rows(reports))


def queued(project: Project, reports: Reports) -> Objects:
    reread = Case(When(report__gold__isnull=True, then=0), default=1)
    items = queue.waiting(project).filter(report__in=reports).select_related("report")
    for item in items.order_by(reread, "priority", "pk").iterator(chunk_size=2000):
        yield record_json(item.report.as_record()) | {"reason": item.reason}


def predictions(project: Project, reports: Reports, *, with_text: bool = False) -> Objects:
    """The current model's labels and entities, or the rules' for a report that no round has scored yet."""
    round_, rules = project.current_round, suggestions.labeler(project.version.pk)
    span_rules = SpanRules(project.scheme) if project.scheme.spans else None
    for chunk in chunks((Record(*row[:-1]), row[-1]) for row in _rows(reports, "pk")):
        rows = Prediction.objects.filter(round=round_, report__in=[pk for _, pk in chunk])
        scored = {row.report: row for row in rows.values_list(*_PREDICTED, named=True)}
        for record, pk in chunk:
            found, row = rules.label(record.text), scored.get(pk)
            entities: list[Entity] | None
            if row and row.entities is not None:
                entities = [Entity.from_json(entity) for entity in row.entities]
            else:
                entities = span_rules.find(record.text) if span_rules else None
            if round_ and row:
                fields = prediction_json(record, unpack_states(round_.scheme, row.states), found, entities)
                fields["probabilities"] = by_state(
                    round_.scheme, struct.unpack(f"<{len(row.probabilities) // 2}e", row.probabilities)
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


def model_warning(project: Project) -> str:
    return withdrawn.warning(project.current_round) if project.current_round else ""


def copy_model(project: Project, target: Path) -> None:
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise Refusal(f"{target} is not an empty folder. Name a new one.")
    shutil.copytree(model_folder(project), target, dirs_exist_ok=True)
