"""An export as a file: what it holds, its format, and whether a row is a report or a patient."""

from dataclasses import dataclass, replace
from typing import BinaryIO

from annotator.models import Gold, Project, Report
from annotator.selectors.export import exports
from annotator.selectors.export.exports import Objects, Reports
from annotator.storage import disk
from annotator.storage.chunks import chunks
from mlcore.errors import Refusal
from mlcore.formats import PATIENT_KEYS, WRITERS, ExportLayout, Writer, by_patient, format_named

GROUPINGS = ("report", "patient")

_COLUMNS = ("id", "site", "patient", "date", "meta")
_ANSWERED = (*_COLUMNS, "text", "labels", "codes", "spans", "split")
_KEYS = {
    "gold": (*_ANSWERED, "source", "readers", "scheme_version", "weight"),
    "labels": (*_ANSWERED, "sources", "spans_source"),
    "reports": (*_COLUMNS, "text"),
    "queue": (*_COLUMNS, "text", "reason"),
    "predictions": (*_COLUMNS, "labels", "codes", "probabilities"),
    "auto": (*_COLUMNS, "text", "labels", "source"),
}


@dataclass(frozen=True)
class Export:
    what: str
    format: str = "jsonl"
    by: str = "report"

    def __post_init__(self) -> None:
        writer = self.writer
        if self.by not in GROUPINGS:
            raise Refusal(f"A row stands for a report or a patient, not for '{self.by}'.")
        if self.by == "patient" and not (writer.is_plain and "labels" in _KEYS[self.what]):
            raise Refusal(
                "Only labels can be summed up by patient, and only as JSONL, CSV or Excel. "
                "Choose one of those, or a row for each report."
            )

    @property
    def writer(self) -> Writer:
        try:
            return WRITERS[format_named(self.format)]
        except (Refusal, KeyError):
            raise Refusal(f"Cannot export as '{self.format}'. Use one of: {', '.join(WRITERS)}.") from None

    def file_name(self, project: Project) -> str:
        tool = "" if self.writer.is_plain else f"-{format_named(self.format)}"
        rows = "-by-patient" if self.by == "patient" else ""
        return f"{project.name}-{self.what}{tool}{rows}{self.writer.suffix}"

    def write(self, project: Project, reports: Reports, out: BinaryIO) -> int:
        layout = self._layout(project, self._meta_keys(project, reports))
        if self.by == "patient":
            objects = by_patient(self._in_order_of_patients(project, reports), layout.labels)
        elif self.what == "predictions":
            objects = exports.predictions(project, reports, with_text=not self.writer.is_plain)
        else:
            objects = exports.EXPORTS[self.what](project, reports)
        return self.writer.write(objects, out, layout)

    def report_ids(self, project: Project, reports: Reports) -> list[str]:
        """Of the reports that the file holds, or that it sums up."""
        held = exports.held_by(self.what, project, reports)
        if self.by == "patient":
            held = held.exclude(patient="")
        return list(held.order_by("pk").values_list("external_id", flat=True))

    def remarks(self, project: Project, reports: Reports) -> str:
        """What the file lacks, to go after the outcome."""
        if self.by == "patient":
            unnamed = exports.held_by(self.what, project, reports).filter(patient="").count()
            return f" Reports left out for having no patient: {unnamed:,}." if unnamed else ""
        losses = self.losses(project)
        return losses and f" {losses}"

    def losses(self, project: Project) -> str:
        return self.writer.losses(self._layout(project))

    def _layout(self, project: Project, meta_keys: tuple[str, ...] = ()) -> ExportLayout:
        keys: tuple[str, ...] = PATIENT_KEYS if self.by == "patient" else _KEYS[self.what]
        if self.what == "predictions" and self.by == "report":
            keys += ("text", "spans", "held_out") if project.scheme.spans else ("held_out",)
            voters = project.current_round.further_voters if project.current_round else []
            keys += tuple(f"voters.{voter}" for voter in voters)
        layout = ExportLayout(
            project.scheme, keys, meta_keys, by_people=self.what == "gold", scratch=disk.scratch()
        )
        return _with_removed(layout, project) if layout.by_people else layout

    def _meta_keys(self, project: Project, reports: Reports) -> tuple[str, ...]:
        keys: dict[str, object] = {}
        if self.by == "report" and format_named(self.format) in ("csv", "xlsx"):
            held = exports.held_by(self.what, project, reports)
            for meta in held.order_by("pk").values_list("meta", flat=True).iterator():
                keys.update(meta)
        return tuple(keys)

    def _in_order_of_patients(self, project: Project, reports: Reports) -> Objects:
        named = exports.held_by(self.what, project, reports).exclude(patient="").order_by("patient", "pk")
        for chunk in chunks(named.values_list("external_id", "pk").iterator(), 10_000):
            some = Report.objects.filter(pk__in=[pk for _, pk in chunk])
            found = {fields["id"]: fields for fields in exports.EXPORTS[self.what](project, some)}
            yield from (found[report_id] for report_id, _ in chunk if report_id in found)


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
