"""Joins gold entities with those in a file of predictions."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from mlcore.errors import Refusal
from mlcore.evaluation.entity_scores import EntitySample, Spans
from mlcore.evaluation.file_columns import column_cells
from mlcore.evaluation.sample import Floats
from mlcore.formats import ReadOptions, preview, read_records
from mlcore.formats.gold import GoldColumns
from mlcore.formats.gold_spans import SpanReader
from mlcore.formats.repeats import conflict
from mlcore.records import Record
from mlcore.scheme import Scheme
from mlcore.spans.baseline import baseline_spans


def read_predicted_spans(
    path: Path, scheme: Scheme, texts: Mapping[str, str], options: ReadOptions, remarks: list[str]
) -> dict[str, Spans]:
    """By id, for the reports in `texts`. Where the file has no texts, its offsets count in those."""
    if "text" not in preview(path, options).roles:
        return _without_texts(path, scheme, texts, remarks)
    found: dict[str, Spans] = {}
    for record in read_records([path], options, scheme, remarks=remarks):
        if record.spans is None or record.id not in texts:
            continue
        if record.text != texts[record.id]:
            raise Refusal(
                f"{path.name} has another text than the gold for the id '{record.id}', "
                "so their offsets cannot be compared. Label the gold file itself."
            )
        found[record.id] = record.spans
    return found


def _without_texts(
    path: Path, scheme: Scheme, texts: Mapping[str, str], remarks: list[str]
) -> dict[str, Spans]:
    reader, found, places = SpanReader(scheme), dict[str, Spans](), dict[str, str]()
    for place, report_id, cell in column_cells(
        path, lambda table: GoldColumns(table.columns, scheme, []).spans
    ):
        if report_id not in texts:
            continue
        try:
            marked = reader.read(cell, texts[report_id], texts[report_id])
        except Refusal as refusal:
            raise Refusal(f"{place}: {refusal}") from None
        remarks += [f"{place}: {fault}." for fault in marked.faults]
        if marked.spans is not None:
            places.setdefault(report_id, place)
            if found.setdefault(report_id, marked.spans) != marked.spans:
                raise conflict(report_id, "set of spans", places[report_id], place)
    return found


def entity_sample(
    scheme: Scheme,
    gold: Sequence[Record],
    predicted: Mapping[str, Spans],
    weights: Floats | None = None,
) -> EntitySample:
    return EntitySample.of(
        list(scheme.span_types),
        [record.spans or () for record in gold],
        [predicted[record.id] for record in gold],
        list(baseline_spans(scheme, (record.text for record in gold))) if gold else [],
        weights=weights,
        patients=[record.patient for record in gold],
    )
