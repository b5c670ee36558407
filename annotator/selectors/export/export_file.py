"""An export as a file: its format, its rows and columns, and what it lacks."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import BinaryIO

from annotator.models import Gold, Prediction, Project, Report
from annotator.selectors import best_answers
from annotator.selectors.conditions import Condition
from annotator.selectors.export.exports import EXPORTS, Objects, Reports, held_by, predictions
from annotator.storage import disk
from annotator.storage.bulk import chunks
from mlcore.errors import Refusal
from mlcore.formats import (
    PATIENT_KEYS,
    WRITERS,
    ExportLayout,
    FindingRows,
    Writer,
    by_patient,
    format_named,
)
from mlcore.scheme import Scheme

GROUPINGS = ("report", "patient", "finding")

# The keys of each export's objects.
_ABOUT = ("id", "site", "patient", "date", "meta")
_ANSWERED = (*_ABOUT, "text", "labels", "left_empty", "findings", "codes", "spans", "relations", "split")
_KEYS = {
    "gold": (*_ANSWERED, "source", "readers", "scheme_version", "weight"),
    "labels": (*_ANSWERED, "sources", "spans_source"),
    "reports": (*_ABOUT, "text"),
    "queue": (*_ABOUT, "text", "reason"),
    "predictions": (*_ABOUT, "labels", "findings", "codes", "probabilities"),
    "auto": (*_ABOUT, "text", "labels", "findings", "source"),
}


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
                f"Only labels can be {done}, and only as JSONL, CSV, Excel or Parquet. "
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
        layout = self._layout(project, self._meta_types(project, reports))
        if self.by == "patient":
            objects = by_patient(self._in_order_of_patients(project, reports), layout.labels)
        else:
            objects = self._objects(project, reports)
        if self.by == "finding":
            wanted = partial(sought.admits, layout.scheme) if sought else None
            objects = self._finding_rows(project).of(objects, wanted)
        return self.writer.write(objects, out, layout)

    def _objects(self, project: Project, reports: Reports) -> Objects:
        if self.what != "predictions":
            return EXPORTS[self.what](project, reports)
        has_evidence = self.by == "report" and "probabilities" not in self.writer.loses
        return predictions(project, reports, with_text=not self.writer.is_plain, with_evidence=has_evidence)

    def report_ids(self, project: Project, reports: Reports) -> Iterator[str]:
        """Of the reports that the file holds, or that it sums up."""
        held = held_by(self.what, project, reports)
        if self.by == "patient":
            held = held.exclude(patient="")
        return held.order_by("pk").values_list("external_id", flat=True).iterator()

    def remarks(self, project: Project, reports: Reports) -> str:
        """What the file lacks or cannot vouch for, to go after the outcome."""
        held = held_by(self.what, project, reports)
        return self._lacks(project, held) + self._doubts(project, held)

    def _doubts(self, project: Project, held: Reports) -> str:
        if self.what != "labels":
            return ""
        count = held.filter(gold=None, pk__in=best_answers.unfamiliar(project).values("report")).count()
        return (
            f" Unread reports unfamiliar to the model, whose labels mean little: {count:,}." if count else ""
        )

    def _lacks(self, project: Project, held: Reports) -> str:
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

    def _layout(self, project: Project, meta_types: Mapping[str, frozenset[type]] = {}) -> ExportLayout:
        keys: tuple[str, ...] = PATIENT_KEYS if self.by == "patient" else _KEYS[self.what]
        if self.what != "gold" or not (
            project.scheme.numbers or project.gold.filter(annotation__has_key="left_empty").exists()
        ):
            keys = tuple(key for key in keys if key != "left_empty")
        if self.what == "auto" and self.by == "report" and _has_automatic_entities(project):
            keys = (*keys[:-1], "codes", "spans", "relations", keys[-1])
        if self.what == "gold" and self.by == "report" and _has_rationales(project):
            keys += ("rationales",)
        if self.by == "finding":
            keys = self._finding_rows(project).columns
        elif not any(it.detailed for it in self._schemes(project)):
            keys = tuple(key for key in keys if key != "findings")
        if self.what == "labels" and self.by == "report" and best_answers.unfamiliar(project).exists():
            keys += ("unfamiliar",)
        if self.what == "predictions" and self.by == "report":
            keys += (
                ("text", "spans", "relations")
                if project.scheme.spans
                else ("text",)
                if "findings" in keys
                else ()
            )
            keys += ("held_out", "model", "unfamiliar")
            voters = project.current_round.further_voters if project.current_round else []
            keys += tuple(f"voters.{voter}" for voter in voters)
        layout = ExportLayout(
            project.scheme,
            keys,
            tuple(meta_types),
            by_people=self.what == "gold",
            scratch=disk.scratch(),
            meta_types=meta_types,
        )
        return _with_removed(layout, project) if layout.by_people else layout

    def _meta_types(self, project: Project, reports: Reports) -> dict[str, frozenset[type]]:
        """A table must know its columns before its first row."""
        types: dict[str, set[type]] = {}
        if self.by == "report" and format_named(self.format) in ("csv", "xlsx", "parquet"):
            held = held_by(self.what, project, reports).exclude(meta={})
            for meta in held.order_by("pk").values_list("meta", flat=True).iterator():
                for key, value in meta.items():
                    # No numeric column holds every integer of over 15 digits.
                    is_long = isinstance(value, int) and abs(value) >= 10**15
                    types.setdefault(key, set()).add(str if is_long else type(value))
        return {key: frozenset(found - {type(None)}) for key, found in types.items()}

    def _in_order_of_patients(self, project: Project, reports: Reports) -> Objects:
        named = held_by(self.what, project, reports).exclude(patient="").order_by("patient", "pk")
        for chunk in chunks(named.values_list("external_id", "pk").iterator(), 10_000):
            some = Report.objects.filter(pk__in=[pk for _, pk in chunk])
            found = {fields["id"]: fields for fields in self._objects(project, some)}
            yield from (found[report_id] for report_id, _ in chunk if report_id in found)


def format_of(path: Path | None) -> str | None:
    """The plain format that a file's name ends in."""
    suffix = path and path.suffix.lower()
    return next((key for key, it in WRITERS.items() if it.is_plain and it.suffix == suffix), None)


def _has_automatic_entities(project: Project) -> bool:
    return bool(project.current_round and "automatic_entities" in project.current_round.summary)


def _has_rationales(project: Project) -> bool:
    return project.gold.filter(annotation__has_key="rationales").exists()


def _with_removed(layout: ExportLayout, project: Project) -> ExportLayout:
    """Gold keeps its answers for what has left the scheme, so the file needs a place for them."""
    schemes = [version.scheme for version in project.versions.order_by("number")]
    labels = {it.key: it for scheme in schemes for it in scheme.labels if it.key not in layout.scheme.by_key}
    gold = Gold.objects.filter(project=project)
    span_types = dict.fromkeys(key for scheme in schemes for key in scheme.span_types)
    relations = {it.key: it for scheme in schemes for it in scheme.relations}
    return replace(
        layout,
        removed_relations=tuple(
            it for key, it in relations.items() if key not in layout.scheme.relation_types
        ),
        removed_labels=tuple(
            it for key, it in labels.items() if gold.filter(annotation__labels__has_key=key).exists()
        ),
        removed_span_types=tuple(key for key in span_types if key not in layout.scheme.span_types),
    )
