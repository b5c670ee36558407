"""Joins gold entities with those in a file of predictions."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from mlcore.errors import Refusal
from mlcore.evaluation.entity_scores import EntitySample, Spans
from mlcore.formats import FORMATS, ReadOptions
from mlcore.formats.columns import require_roles, table_roles
from mlcore.formats.gold import GoldColumns
from mlcore.formats.gold_spans import SpanReader
from mlcore.formats.registry import format_of
from mlcore.formats.repeats import conflict
from mlcore.formats.rows import checked, table_records
from mlcore.formats.sources import sources
from mlcore.formats.table import Table
from mlcore.records import Record
from mlcore.scheme import Scheme
from mlcore.spans.rules import SpanRules


def read_predicted_spans(
    path: Path, scheme: Scheme, texts: Mapping[str, str], options: ReadOptions, remarks: list[str]
) -> dict[str, Spans]:
    """By id, for the reports in `texts`. Where the file has no texts, its offsets count in those."""
    found: dict[str, Spans] = {}
    places: dict[str, str] = {}
    for source in sources(path, options):
        table = FORMATS[format_of(source)].read(source)
        if "text" in table_roles(table, options):
            rows = table_records(table, options, scheme, remarks)
        else:
            rows = _without_texts(table, scheme, texts, remarks)
        for number, record in rows:
            if record.spans is None or record.id not in texts:
                continue
            if record.text != texts[record.id]:
                raise Refusal(
                    f"{table.place(number)}: the gold has another text for this id, "
                    "so their offsets cannot be compared. Label the gold file itself."
                )
            place = places.setdefault(record.id, table.place(number))
            if found.setdefault(record.id, record.spans) != record.spans:
                raise conflict(record.id, "set of spans", place, table.place(number))
    return found


def _without_texts(
    table: Table, scheme: Scheme, texts: Mapping[str, str], remarks: list[str]
) -> Iterator[tuple[int, Record]]:
    if not (column := GoldColumns(table.columns, scheme).spans):
        return
    roles, reader = require_roles(table, ReadOptions(), "id"), SpanReader(scheme)
    for number, cells in table.rows:
        try:
            if (report_id := checked(cells, roles, "id")) not in texts:
                continue
            marked = reader.read(cells.get(column), texts[report_id], texts[report_id])
        except Refusal as refusal:
            raise Refusal(f"{table.place(number)}: {refusal}") from None
        remarks += [f"{table.place(number)}: {fault}." for fault in marked.faults]
        yield number, Record(report_id, texts[report_id], spans=marked.spans)


def entity_sample(scheme: Scheme, gold: Sequence[Record], predicted: Mapping[str, Spans]) -> EntitySample:
    rules = SpanRules(scheme)
    return EntitySample.of(
        list(scheme.span_types),
        [record.spans or () for record in gold],
        [predicted[record.id] for record in gold],
        [[entity.span for entity in rules.find(record.text)] for record in gold],
        patients=[record.patient for record in gold],
    )
