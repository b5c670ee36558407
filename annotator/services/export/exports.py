"""What can leave a project, as JSON-ready objects."""

import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from django.db.models import Case, QuerySet, When

from annotator.models import Gold, Prediction, Project, Report
from annotator.models.rounds import unpack_states
from annotator.models.schemes import scheme_of
from annotator.services.chunks import chunks
from annotator.services.reading import queue, suggestions
from mlcore.errors import Refusal
from mlcore.formats import record_json
from mlcore.labelling import by_state, prediction_json
from mlcore.records import spans_from_json

Objects = Iterator[dict[str, Any]]
Reports = QuerySet[Report]


def gold(project: Project, reports: Reports) -> Objects:
    numbers = dict(project.versions.values_list("pk", "number"))
    rows = Gold.objects.filter(project=project, report__in=reports).select_related("report")
    for row in rows.order_by("pk").iterator(chunk_size=2000):
        # The scheme's order first, whatever order the database keeps a JSON object's keys in.
        keys = [*scheme_of(row.version_id).by_key, *sorted(row.labels)]
        labels = {key: row.labels[key] for key in keys if key in row.labels}
        yield record_json(row.report.as_record(labels, spans_from_json(row.spans))) | {
            "split": row.report.split,
            "source": row.source,
            "readers": row.readers,
            "scheme_version": numbers[row.version_id],
        }


def unlabelled(project: Project, reports: Reports) -> Objects:
    for report in reports.order_by("pk").iterator(chunk_size=2000):
        yield record_json(report.as_record())


def queued(project: Project, reports: Reports) -> Objects:
    reread = Case(When(report__gold__isnull=True, then=0), default=1)
    items = queue.waiting(project).filter(report__in=reports).select_related("report")
    for item in items.order_by(reread, "priority", "pk").iterator(chunk_size=2000):
        yield record_json(item.report.as_record()) | {"reason": item.reason}


def predictions(project: Project, reports: Reports) -> Objects:
    """The current model's labels, or the rules' for a report that no round has scored yet."""
    round_, rules = project.current_round, suggestions.labeler(project.version.pk)
    for chunk in chunks(reports.order_by("pk").iterator(chunk_size=2000)):
        scored = {row.report_id: row for row in Prediction.objects.filter(round=round_, report__in=chunk)}
        for report in chunk:
            found = rules.label(report.text)
            if round_ and (row := scored.get(report.pk)):
                labels = unpack_states(round_.scheme, row.states)
                probabilities = by_state(round_.scheme, np.frombuffer(row.probabilities, "<f2").tolist())
                yield prediction_json(report.as_record(), labels, found) | {"probabilities": probabilities}
            else:
                yield prediction_json(report.as_record(), found.labels, found)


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
