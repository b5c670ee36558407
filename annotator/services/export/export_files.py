"""An export as a file: what it holds, its format, and whether a row is a report or a patient."""

from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from django.conf import settings

from annotator.models import Project, Report
from annotator.services.chunks import chunks
from annotator.services.export import exports
from annotator.services.export.exports import Objects, Reports
from mlcore.errors import Refusal
from mlcore.formats import patients
from mlcore.formats.layout import Layout
from mlcore.formats.registry import format_named
from mlcore.formats.writers import WRITERS, Writer

GROUPINGS = ("report", "patient")

_COLUMNS = ("id", "site", "patient", "date", "meta")
_KEYS = {
    "gold": (*_COLUMNS, "text", "labels", "codes", "spans", "split", "source", "readers", "scheme_version"),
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
        if self.by == "patient":
            objects = patients.by_patient(self._in_order_of_patients(project, reports), project.scheme)
        elif self.what == "predictions":
            objects = exports.predictions(project, reports, with_text=not self.writer.is_plain)
        else:
            objects = exports.EXPORTS[self.what](project, reports)
        return self.writer.write(objects, out, self._layout(project, self._meta_keys(reports)))

    def remarks(self, project: Project, reports: Reports) -> str:
        """What the file lacks, to go after the outcome."""
        if self.by == "patient":
            unnamed = self._holding(reports).filter(patient="").count()
            return f" Reports left out for having no patient: {unnamed:,}." if unnamed else ""
        losses = self.losses(project)
        return losses and f" {losses}"

    def losses(self, project: Project) -> str:
        return self.writer.losses(self._layout(project))

    def _layout(self, project: Project, meta_keys: tuple[str, ...] = ()) -> Layout:
        keys: tuple[str, ...] = patients.KEYS if self.by == "patient" else _KEYS[self.what]
        if self.what == "predictions" and self.by == "report" and project.scheme.spans:
            keys += ("text", "spans")
        # Housekeeping clears this folder of what a killed worker leaves.
        scratch = Path(settings.HOME, "exports")
        scratch.mkdir(exist_ok=True)
        return Layout(project.scheme, keys, meta_keys, by_people=self.what == "gold", scratch=scratch)

    def _holding(self, reports: Reports) -> Reports:
        return reports.filter(gold__isnull=False) if self.what == "gold" else reports

    def _meta_keys(self, reports: Reports) -> tuple[str, ...]:
        keys: dict[str, object] = {}
        if self.by == "report" and format_named(self.format) in ("csv", "xlsx"):
            for meta in self._holding(reports).order_by("pk").values_list("meta", flat=True).iterator():
                keys.update(meta)
        return tuple(keys)

    def _in_order_of_patients(self, project: Project, reports: Reports) -> Objects:
        named = self._holding(reports).exclude(patient="").order_by("patient", "pk")
        for chunk in chunks(named.values_list("external_id", "pk").iterator(), 10_000):
            some = Report.objects.filter(pk__in=[pk for _, pk in chunk])
            found = {fields["id"]: fields for fields in exports.EXPORTS[self.what](project, some)}
            yield from (found[report_id] for report_id, _ in chunk if report_id in found)
