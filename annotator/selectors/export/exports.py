"""What can leave a project: its JSON-ready objects, and the file that holds them."""

import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

from django.db.models import Case, QuerySet, When

from annotator.models import Gold, Prediction, Project, QueueItem, Report
from annotator.models.rounds import unpack_further
from annotator.selectors import best_answers, patient_keys
from annotator.selectors.best_answers import GOLD, BestAnswers, Predicted, as_of_today
from annotator.selectors.conditions import Condition
from annotator.selectors.evaluation import held_out
from annotator.selectors.reading import backlog, suggestions
from annotator.storage import disk
from annotator.storage.bulk import chunks
from mlcore.annotation import MODEL, RULES, Annotation, Entity, carried_over
from mlcore.errors import Refusal
from mlcore.formats import (
    PATIENT_KEYS,
    WRITERS,
    ExportLayout,
    FindingRows,
    Writer,
    by_patient,
    format_named,
    record_json,
)
from mlcore.predictions import by_state, described, prediction_json
from mlcore.records import TEST, Record
from mlcore.rules import SpanRules
from mlcore.scheme import Scheme
from mlcore.voters import model_identity

Objects = Iterator[dict[str, Any]]
Reports = QuerySet[Report]

GROUPINGS = ("report", "patient", "finding")

_COLUMNS = ("external_id", "text", "site", "patient", "date", "meta")
# The keys of each export's objects.
_ABOUT = ("id", "site", "patient", "date", "meta")
_ANSWERED = (*_ABOUT, "text", "labels", "left_empty", "findings", "codes", "spans", "split")
_KEYS = {
    "gold": (*_ANSWERED, "source", "readers", "scheme_version", "weight"),
    "labels": (*_ANSWERED, "sources", "spans_source"),
    "reports": (*_ABOUT, "text"),
    "queue": (*_ABOUT, "text", "reason"),
    "predictions": (*_ABOUT, "labels", "findings", "codes", "probabilities"),
    "auto": (*_ABOUT, "text", "labels", "findings", "source"),
}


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


def predictions(project: Project, reports: Reports, *, with_text: bool = False) -> Objects:
    """The current model's labels and entities, or the rules' for a report that no round has scored yet."""
    round_, rules = project.current_round, suggestions.labeler(project.version.pk)
    scheme, find_entities = project.scheme, _entity_finder(project.scheme)
    unfit = held_out.not_held_out(round_) if round_ else set()
    identity = round_ and model_identity(round_.model_folder)
    for record, (pk, *_), row in _with_predictions(project, reports):
        found, entities = rules.label(record.text), find_entities(record, row)
        if round_ and row:
            said = _predicted(scheme, row, round_.scheme)
            fields = prediction_json(record, said.labels, found, entities)
            fields |= described(round_.scheme, record, said)
            fields["probabilities"] = by_state(
                round_.scheme, struct.unpack(f"<{len(row.probabilities) // 2}e", row.probabilities)
            )
            fields |= {"model": identity, "unfamiliar": row.unfamiliar}
            if further := unpack_further(round_.scheme, row.votes):
                fields["voters"] = further
        else:
            fields = prediction_json(record, found.labels, found, entities)
            fields |= described(scheme, record, found.annotation) | {"model": None, "unfamiliar": None}
        if pk in unfit:
            fields["held_out"] = False
        yield fields | {"text": record.text} if with_text else fields


def _predicted(scheme: Scheme, row: Predicted, trained_on: Scheme) -> Annotation:
    said = row.annotation(trained_on)
    has_findings = scheme.detailed and said.findings is not None
    return replace(said, findings=as_of_today(scheme, said, trained_on) if has_findings else None)


def best_labels(project: Project, reports: Reports) -> Objects:
    """Each label's gold, else the current model's answer, else the rules'. Entities likewise, as one."""
    scheme, best, find_entities = project.scheme, BestAnswers(project), _entity_finder(project.scheme)
    columns = "split", "gold__annotation", "gold__version"
    for record, (_, split, read, version), row in _with_predictions(project, reports, *columns):
        said, sources = best.of(record.text, row, read, version)
        fields = {"split": split, "sources": sources}
        spans = read.spans if read and scheme.spans else None
        if spans is not None:
            fields["spans_source"] = GOLD
        elif scheme.spans:
            spans = tuple(entity.span for entity in find_entities(record, row) or ())
            fields["spans_source"] = MODEL if row and row.entities is not None else RULES
        yield record_json(record, replace(said, spans=spans), scheme) | fields


def _with_predictions(project: Project, reports: Reports, *more: str) -> Iterator[tuple[Record, Any, Any]]:
    """Each report; its primary key and further fields; and its `Predicted`, or None."""
    width = len(_COLUMNS)
    for chunk in chunks(_rows(reports, "pk", *more)):
        scored = best_answers.predicted(project, [it[width] for it in chunk])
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
        scheme = project.scheme
        for record, _, row in _with_predictions(project, held_by("auto", project, reports)):
            said = _predicted(scheme, row, round_.scheme)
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


@dataclass(frozen=True)
class Export:
    what: str
    format: str = "jsonl"
    by: str = "report"

    def __post_init__(self) -> None:
        writer = self.writer
        if self.by not in GROUPINGS:
            raise Refusal(f"A row stands for a report, a patient or a finding, not for '{self.by}'.")
        if self.by != "report" and not (writer.is_plain and "labels" in _KEYS[self.what]):
            done = "summed up by patient" if self.by == "patient" else "listed by finding"
            raise Refusal(
                f"Only labels can be {done}, and only as JSONL, CSV or Excel. "
                "Choose one of those, or a row for each report."
            )

    def check(self, project: Project) -> None:
        if self.by == "finding" and not any(it.detailed for it in self._schemes(project)):
            raise Refusal(
                "No label of the scheme has details, so there are no findings. "
                "Give a label some, or choose a row for each report."
            )

    @property
    def writer(self) -> Writer:
        try:
            return WRITERS[format_named(self.format)]
        except (Refusal, KeyError):
            raise Refusal(f"Cannot export as '{self.format}'. Use one of: {', '.join(WRITERS)}.") from None

    def file_name(self, project: Project) -> str:
        tool = "" if self.writer.is_plain else f"-{format_named(self.format)}"
        rows = "" if self.by == "report" else f"-by-{self.by}"
        return f"{project.name}-{self.what}{tool}{rows}{self.writer.suffix}"

    def write(
        self, project: Project, reports: Reports, out: BinaryIO, sought: Condition | None = None
    ) -> int:
        """By finding, only the findings that a search has `sought` get a row."""
        self.check(project)
        layout = self._layout(project, self._meta_keys(project, reports))
        if self.by == "patient":
            objects = by_patient(self._in_order_of_patients(project, reports), layout.labels)
        elif self.what == "predictions":
            objects = predictions(project, reports, with_text=not self.writer.is_plain)
        else:
            objects = EXPORTS[self.what](project, reports)
        if self.by == "finding":
            wanted = partial(sought.admits, layout.scheme) if sought else None
            objects = self._finding_rows(project).of(objects, wanted)
        return self.writer.write(objects, out, layout)

    def report_ids(self, project: Project, reports: Reports) -> list[str]:
        """Of the reports that the file holds, or that it sums up."""
        held = held_by(self.what, project, reports)
        if self.by == "patient":
            held = held.exclude(patient="")
        return list(held.order_by("pk").values_list("external_id", flat=True))

    def remarks(self, project: Project, reports: Reports) -> str:
        """What the file lacks, to go after the outcome."""
        held = held_by(self.what, project, reports)
        if self.by == "patient":
            unnamed = held.filter(patient="").count()
            lost = " A patient's row has no findings or details." if project.scheme.detailed else ""
            return (f" Reports left out for having no patient: {unnamed:,}." if unnamed else "") + lost
        if self.by == "finding":
            unseen = self._without_findings(project, held).count()
            return f" Reports in which nobody looked for findings: {unseen:,}." if unseen else ""
        losses = self.losses(project)
        return losses and f" {losses}"

    def losses(self, project: Project) -> str:
        return self.writer.losses(self._layout(project))

    def _without_findings(self, project: Project, held: Reports) -> Reports:
        if self.what == "gold":
            return held.exclude(gold__annotation__has_key="findings")
        rows = Prediction.objects.filter(round=project.current_round_id, findings__isnull=True)
        return held.none() if self.what == "labels" else held.filter(pk__in=rows.values("report"))

    def _schemes(self, project: Project) -> list[Scheme]:
        """Those whose details the file may hold, today's first. Gold keeps what has left the scheme."""
        versions = project.versions.order_by("-number")
        return [version.scheme for version in (versions if self.what == "gold" else versions[:1])]

    def _finding_rows(self, project: Project) -> FindingRows:
        scheme, *earlier = self._schemes(project)
        return FindingRows(scheme, earlier)

    def _layout(self, project: Project, meta_keys: tuple[str, ...] = ()) -> ExportLayout:
        keys: tuple[str, ...] = PATIENT_KEYS if self.by == "patient" else _KEYS[self.what]
        if self.what != "gold" or not (
            project.scheme.numbers or project.gold.filter(annotation__has_key="left_empty").exists()
        ):
            keys = tuple(key for key in keys if key != "left_empty")
        if self.what == "gold" and self.by == "report" and _has_rationales(project):
            keys += ("rationales",)
        if self.by == "finding":
            keys = self._finding_rows(project).columns
        elif not any(it.detailed for it in self._schemes(project)):
            keys = tuple(key for key in keys if key != "findings")
        if self.what == "predictions" and self.by == "report":
            keys += ("text", "spans") if project.scheme.spans else ("text",) if "findings" in keys else ()
            keys += ("held_out", "model", "unfamiliar")
            voters = project.current_round.further_voters if project.current_round else []
            keys += tuple(f"voters.{voter}" for voter in voters)
        layout = ExportLayout(
            project.scheme, keys, meta_keys, by_people=self.what == "gold", scratch=disk.scratch()
        )
        return _with_removed(layout, project) if layout.by_people else layout

    def _meta_keys(self, project: Project, reports: Reports) -> tuple[str, ...]:
        keys: dict[str, object] = {}
        if self.by == "report" and format_named(self.format) in ("csv", "xlsx"):
            held = held_by(self.what, project, reports)
            for meta in held.order_by("pk").values_list("meta", flat=True).iterator():
                keys.update(meta)
        return tuple(keys)

    def _in_order_of_patients(self, project: Project, reports: Reports) -> Objects:
        named = held_by(self.what, project, reports).exclude(patient="").order_by("patient", "pk")
        for chunk in chunks(named.values_list("external_id", "pk").iterator(), 10_000):
            some = Report.objects.filter(pk__in=[pk for _, pk in chunk])
            found = {fields["id"]: fields for fields in EXPORTS[self.what](project, some)}
            yield from (found[report_id] for report_id, _ in chunk if report_id in found)


def _has_rationales(project: Project) -> bool:
    return project.gold.filter(annotation__has_key="rationales").exists()


def _with_removed(layout: ExportLayout, project: Project) -> ExportLayout:
    """Gold keeps its answers for what has left the scheme, so the file needs a place for them."""
    schemes = [version.scheme for version in project.versions.order_by("number")]
    labels = {it.key: it for scheme in schemes for it in scheme.labels if it.key not in layout.scheme.by_key}
    gold = Gold.objects.filter(project=project)
    span_types = dict.fromkeys(key for scheme in schemes for key in scheme.span_types)
    return replace(
        layout,
        removed_labels=tuple(
            it for key, it in labels.items() if gold.filter(annotation__labels__has_key=key).exists()
        ),
        removed_span_types=tuple(key for key in span_types if key not in layout.scheme.span_types),
    )
