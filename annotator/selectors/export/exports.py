"""What can leave a project: which reports each export holds, as JSON-ready objects."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from django.db.models import Case, Exists, OuterRef, QuerySet, When

from annotator.models import Prediction, Project, QueueItem, Report
from annotator.models.rounds import unpack_annotation, unpack_further
from annotator.selectors import best_answers, patient_keys
from annotator.selectors.best_answers import GOLD, BestAnswers, Predicted, as_of_today
from annotator.selectors.evaluation import held_out
from annotator.selectors.reading import backlog, suggestions
from annotator.storage.bulk import chunks
from mlcore.annotation import MODEL, RULES, Annotation, Entity, carried_over, relations_from_json, with_ids
from mlcore.errors import Refusal
from mlcore.formats import (
    record_json,
)
from mlcore.predictions import Marks, by_state, described, prediction_json
from mlcore.records import TEST, Record
from mlcore.rules import RelationRules, SpanRules
from mlcore.scheme import Scheme
from mlcore.voters import model_identity

Objects = Iterator[dict[str, Any]]
Reports = QuerySet[Report]

_COLUMNS = ("external_id", "text", "site", "patient", "date", "meta")
_REPORTS_AT_ONCE, _ANSWERS_REMEMBERED = 1000, 5000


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
    # PostgreSQL may answer a join with the included by going through them all.
    is_excluded = Exists(project.reports.filter(exclusion__gt="", pk=OuterRef("report")))
    return items.filter(~is_excluded) if reports is None else items.filter(report__in=reports)


def gold(project: Project, reports: Reports) -> Objects:
    schemes = {version.number: version.scheme for version in project.versions.order_by("number")}
    # With those that have left the scheme. A key that has answers never changes its kind.
    scheme, ever = project.scheme, {key: it for each in schemes.values() for key, it in each.by_key.items()}
    numbers = {key: label for key, label in ever.items() if not label.states}
    columns = (f"gold__{name}" for name in ("annotation", "source", "readers", "version__number"))
    weights = held_out.gold_weights(project)
    for row in _rows(held_by("gold", project, reports), "split", *columns):
        split, annotation, source, readers, number = row[len(_COLUMNS) :]
        if annotation.findings is not None:
            findings = carried_over(scheme, annotation.labels, annotation.findings, schemes[number])
            annotation = replace(annotation, findings=findings)
        fields = record_json(Record(*row[: len(_COLUMNS)]), annotation)
        if scheme.relations and "spans" in fields:
            fields["spans"] = with_ids(fields["spans"])
        # The scheme's order first, whatever order the database keeps a JSON object's keys in.
        labels = fields["labels"]
        labels |= {key: it.exported(labels[key]) for key, it in numbers.items() if key in labels}
        in_scheme = {key: labels.pop(key) for key in schemes[number].by_key if key in labels}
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


def predictions(
    project: Project, reports: Reports, *, with_text: bool = False, with_evidence: bool = True
) -> Objects:
    """The current model's labels and entities, or the rules' for a report that no round has scored yet."""
    # Here, so that the web process does not wait for scipy.
    from annotator.selectors.kept_blocks import KeptEvidence

    round_, rules = project.current_round, partial(suggestions.labeler, project.version.pk)
    scheme, find_marks = project.scheme, _mark_finder(project.scheme)
    trained_on, kept = round_.scheme if round_ else scheme, KeptEvidence(project.pk, scheme)
    predicted = _unpacker(scheme, trained_on)
    unfit = held_out.not_held_out(round_) if round_ else set()
    identity = round_ and model_identity(round_.model_folder)
    for chunk in chunks(_with_predictions(project, reports), _REPORTS_AT_ONCE):
        probabilities = _probabilities(trained_on, [row for *_, row in chunk if row])
        texts = {pk: record.text for record, (pk,), row in chunk if row}
        evidence = kept.of(texts) if with_evidence else {pk: {} for pk in texts}
        for record, (pk,), row in chunk:
            marks = find_marks(record, row)
            if row:
                said = predicted(row)
                shown = evidence[pk] if pk in evidence else rules().label(record.text).evidence
                fields = prediction_json(record, said.labels, shown, *marks)
                fields |= described(trained_on, record, said)
                fields |= {
                    "probabilities": next(probabilities),
                    "model": identity,
                    "unfamiliar": row.unfamiliar,
                }
                if further := unpack_further(trained_on, row.votes):
                    fields["voters"] = further
            else:
                found = rules().label(record.text)
                fields = prediction_json(record, found.labels, found.evidence, *marks)
                fields |= described(scheme, record, found.annotation) | {"model": None, "unfamiliar": None}
            if pk in unfit:
                fields["held_out"] = False
            yield fields | {"text": record.text} if with_text else fields


def _probabilities(scheme: Scheme, rows: list[Predicted]) -> Objects:
    packed = np.frombuffer(b"".join([it.probabilities for it in rows]), "<f2")
    return iter(by_state(scheme, packed.reshape(len(rows), sum(map(len, scheme.states.values())))))


def _unpacker(scheme: Scheme, trained_on: Scheme) -> Callable[[Predicted], Annotation]:
    """Gives the model's labels and findings. Most reports' labels are those of many others."""
    labels_alone = lru_cache(_ANSWERS_REMEMBERED)(partial(unpack_annotation, trained_on))

    def unpack(row: Predicted) -> Annotation:
        if row.findings is None:
            return row.annotation(trained_on) if row.numbers else labels_alone(row.votes[MODEL], None, None)
        said = row.annotation(trained_on)
        return replace(said, findings=as_of_today(scheme, said, trained_on) if scheme.detailed else None)

    return unpack


def best_labels(project: Project, reports: Reports) -> Objects:
    """Each label's gold, else the current model's answer, else the rules'. Entities likewise, as one."""
    scheme, best, find_marks = project.scheme, BestAnswers(project), _mark_finder(project.scheme)
    columns = "split", "gold__annotation", "gold__version"
    for record, (_, split, read, version), row in _with_predictions(project, reports, *columns):
        said, sources = best.of(record.text, row, read, version)
        fields: dict[str, Any] = {"split": split, "sources": sources}
        if scheme.spans and read and read.spans is not None:
            said = replace(said, spans=read.spans, relations=read.relations if scheme.relations else None)
            fields["spans_source"] = GOLD
        elif scheme.spans:
            entities, relations = find_marks(record, row)
            said = replace(said, spans=tuple(entity.stated for entity in entities or ()), relations=relations)
            fields["spans_source"] = MODEL if row and row.entities is not None else RULES
        if row and row.unfamiliar and {*sources.values(), fields.get("spans_source", GOLD)} != {GOLD}:
            fields["unfamiliar"] = True
        yield record_json(record, said, scheme) | fields


def _with_predictions(project: Project, reports: Reports, *more: str) -> Iterator[tuple[Record, Any, Any]]:
    """Each report; its primary key and further fields; and its `Predicted`, or None."""
    width = len(_COLUMNS)
    for row, predicted in best_answers.with_predicted(
        project, reports.order_by("pk"), *_COLUMNS, "pk", *more
    ):
        yield Record(*row[:width]), row[width:], predicted


def _mark_finder(scheme: Scheme) -> Callable[[Record, Predicted | None], Marks]:
    """The round's entities and relations. The rules give either if the round's scheme had none."""
    span_rules = SpanRules(scheme) if scheme.spans else None
    relation_rules = RelationRules(scheme) if scheme.relations else None

    def find(record: Record, predicted: Predicted | None) -> Marks:
        if predicted and predicted.entities is not None:
            entities = [Entity.from_json(entity) for entity in predicted.entities]
        elif span_rules:
            entities = span_rules.find(record.text)
        else:
            return None, None
        spans = [entity.span for entity in entities]
        if predicted and predicted.relations is not None:
            return entities, relations_from_json(predicted.relations, spans)
        return entities, relation_rules.link(record.text, spans) if relation_rules else None

    return find


def automatic(project: Project, reports: Reports) -> Objects:
    if round_ := project.current_round:
        predicted, find_marks = _unpacker(project.scheme, round_.scheme), _mark_finder(round_.scheme)
        for record, _, row in _with_predictions(project, held_by("auto", project, reports)):
            said = predicted(row)
            if row.sure_of_entities:
                entities, relations = find_marks(record, row)
                said = replace(said, spans=tuple(it.stated for it in entities or ()), relations=relations)
            yield record_json(record, said, round_.scheme) | {"source": "automatic"}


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
    return patient_keys.withdrawal_warning(project.current_round) if project.current_round else ""
