"""What can leave a project, as JSON-ready objects."""

import shutil
import struct
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from django.db.models import Case, QuerySet, When

from annotator.models import Prediction, Project, QueueItem, Report
from annotator.models.rounds import unpack_further, unpack_states
from annotator.selectors.evaluation import held_out
from annotator.selectors.privacy import withdrawn
from annotator.selectors.reading import backlog, suggestions
from annotator.storage.chunks import chunks
from mlcore.annotation import MODEL, RULES, Annotation, Entity
from mlcore.errors import Refusal
from mlcore.formats import record_json
from mlcore.predictions import by_state, prediction_json
from mlcore.records import TEST, Record
from mlcore.rules import SpanRules
from mlcore.scheme import Scheme, propagate

Objects = Iterator[dict[str, Any]]
Reports = QuerySet[Report]

GOLD = "gold"

_COLUMNS = ("external_id", "text", "site", "patient", "date", "meta")


class _Predicted(NamedTuple):
    votes: dict[str, str]
    report: int
    probabilities: bytes
    entities: list[dict[str, Any]] | None


def _rows(reports: Reports, *more: str) -> Iterator[tuple[Any, ...]]:
    """Each report's `_COLUMNS` and further fields, without the cost of model instances."""
    return reports.order_by("pk").values_list(*_COLUMNS, *more).iterator(chunk_size=2000)


def held_by(what: str, project: Project, reports: Reports | None = None) -> Reports:
    """Which of `reports`, or of all included, an export holds. Pages count these, so the two agree."""
    reports = project.reports.included() if reports is None else reports
    if what == "gold":
        return reports.filter(gold__project=project)
    if what == "queue":
        return reports.filter(pk__in=waiting(project).values("report"))
    if what == "auto":
        rows = Prediction.objects.filter(round=project.current_round_id, automatic=True)
        return reports.filter(pk__in=rows.values("report"), gold=None)
    return reports


def waiting(project: Project, reports: Reports | None = None) -> QuerySet[QueueItem]:
    """The queue export's items."""
    items = backlog.waiting(project)
    return items.filter(report__exclusion="") if reports is None else items.filter(report__in=reports)


def gold(project: Project, reports: Reports) -> Objects:
    keys_of = {version.number: version.scheme.by_key.keys() for version in project.versions.all()}
    columns = (f"gold__{name}" for name in ("annotation", "source", "readers", "version__number"))
    weights = held_out.gold_weights(project)
    for row in _rows(held_by("gold", project, reports), "split", *columns):
        split, annotation, source, readers, number = row[len(_COLUMNS) :]
        fields = record_json(Record(*row[: len(_COLUMNS)]), annotation)
        # The scheme's order first, whatever order the database keeps a JSON object's keys in.
        labels = fields["labels"]
        in_scheme = {key: labels.pop(key) for key in keys_of[number] if key in labels}
        fields["labels"] = in_scheme | dict(sorted(labels.items()))
        provenance = {"split": split, "source": source, "readers": readers, "scheme_version": number}
        if split == TEST and row[0] in weights:
            provenance["weight"] = weights[row[0]]
        yield fields | provenance


def unlabelled(project: Project, reports: Reports) -> Objects:
    return (record_json(Record(*row)) for row in _rows(reports))


def queued(project: Project, reports: Reports) -> Objects:
    reread = Case(When(report__gold__isnull=True, then=0), default=1)
    items = waiting(project, reports).select_related("report")
    for item in items.order_by(reread, "priority", "pk").iterator(chunk_size=2000):
        yield record_json(item.report.as_record()) | {"reason": item.reason}


def predictions(project: Project, reports: Reports, *, with_text: bool = False) -> Objects:
    """The current model's labels and entities, or the rules' for a report that no round has scored yet."""
    round_, rules = project.current_round, suggestions.labeler(project.version.pk)
    find_entities = _entity_finder(project.scheme)
    unfit = held_out.not_held_out(round_) if round_ else set()
    for record, (pk, *_), row in _with_predictions(project, reports):
        found, entities = rules.label(record.text), find_entities(record, row)
        if round_ and row:
            fields = prediction_json(record, unpack_states(round_.scheme, row.votes[MODEL]), found, entities)
            fields["probabilities"] = by_state(
                round_.scheme, struct.unpack(f"<{len(row.probabilities) // 2}e", row.probabilities)
            )
            if further := unpack_further(round_.scheme, row.votes):
                fields["voters"] = further
        else:
            fields = prediction_json(record, found.labels, found, entities)
        if pk in unfit:
            fields["held_out"] = False
        yield fields | {"text": record.text} if with_text else fields


def best_labels(project: Project, reports: Reports) -> Objects:
    """Each label's gold, else the current model's answer, else the rules'. Entities likewise, as one."""
    scheme, round_, rules = project.scheme, project.current_round, suggestions.labeler(project.version.pk)
    find_entities = _entity_finder(scheme)
    known = round_.scheme.by_key if round_ else {}
    modelled = {it.key for it in scheme.labels if it.key in known and known[it.key].states == it.states}
    for record, (_, split, read), row in _with_predictions(project, reports, "split", "gold__annotation"):
        sources = {key: MODEL if row and key in modelled else RULES for key in scheme.by_key}
        answers = {
            MODEL: unpack_states(round_.scheme, row.votes[MODEL]) if round_ and row else {},
            RULES: rules.label(record.text).labels if RULES in sources.values() else {},
            GOLD: _gold_in(scheme, read.labels) if read and read.labels else {},
        }
        sources |= dict.fromkeys(answers[GOLD], GOLD)
        labels = {key: state for key, source in sources.items() if (state := answers[source].get(key))}
        for label in scheme.labels:
            if not label.applies(labels):
                labels.pop(label.key, None)
        fields = {"split": split, "sources": {key: sources[key] for key in labels}}
        spans = read.spans if read and scheme.spans else None
        if spans is not None:
            fields["spans_source"] = GOLD
        elif scheme.spans:
            spans = tuple(entity.span for entity in find_entities(record, row) or ())
            fields["spans_source"] = MODEL if row and row.entities is not None else RULES
        yield record_json(record, Annotation(labels, spans)) | fields


def _gold_in(scheme: Scheme, labels: dict[str, str]) -> dict[str, str]:
    """The answers that today's scheme can hold, and what they imply for labels that nobody was asked."""
    valid = {it.key: labels[it.key] for it in scheme.labels if labels.get(it.key) in it.states}
    return propagate(scheme, valid) | valid


def _with_predictions(project: Project, reports: Reports, *more: str) -> Iterator[tuple[Record, Any, Any]]:
    """Each report; its primary key and further fields; and its `_Predicted`, or None."""
    width = len(_COLUMNS)
    for chunk in chunks(_rows(reports, "pk", *more)):
        rows = Prediction.objects.filter(round=project.current_round, report__in=[it[width] for it in chunk])
        scored = {row.report: row for row in map(_Predicted._make, rows.votes(*_Predicted._fields[1:]))}
        yield from ((Record(*it[:width]), it[width:], scored.get(it[width])) for it in chunk)


def _entity_finder(scheme: Scheme) -> Callable[[Record, Any], list[Entity] | None]:
    rules = SpanRules(scheme) if scheme.spans else None

    def find(record: Record, predicted: Any) -> list[Entity] | None:
        if predicted and predicted.entities is not None:
            return [Entity.from_json(entity) for entity in predicted.entities]
        return rules.find(record.text) if rules else None

    return find


def automatic(project: Project, reports: Reports) -> Objects:
    if round_ := project.current_round:
        rows = round_.predictions.filter(report__in=held_by("auto", project, reports))
        for row in rows.select_related("report").order_by("report").iterator(chunk_size=2000):
            record = row.report.as_record(unpack_states(round_.scheme, row.states))
            yield record_json(record) | {"source": "automatic"}


EXPORTS: dict[str, Callable[[Project, Reports], Objects]] = {
    "gold": gold,
    "reports": unlabelled,
    "queue": queued,
    "predictions": predictions,
    "auto": automatic,
    "labels": best_labels,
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
