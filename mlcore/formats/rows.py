"""A table's rows as records that a database can hold."""

import datetime
import hashlib
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from mlcore.annotation import Annotation, Span
from mlcore.errors import Refusal
from mlcore.formats.columns import ROLES, is_name, report_parts, require_roles, text_columns
from mlcore.formats.dates import DateColumn
from mlcore.formats.gold import GoldColumns, unread_answers
from mlcore.formats.gold_relations import RelationReader
from mlcore.formats.gold_spans import Marked, SpanReader
from mlcore.formats.limits import LONGEST_NAME, LONGEST_TEXT
from mlcore.formats.markup import shown_text
from mlcore.formats.provenance import Provenance
from mlcore.formats.source import Source
from mlcore.formats.table import EDITION, Cells, Row, Table, cell_text
from mlcore.records import Record

_NO_SPAN_TYPES = "Spans are left out, as the scheme has no span types."
_NO_RELATION_TYPES = "Relations are left out, as the scheme has no relation types."
_NO_DETAILS = "Findings are left out, as no label of the scheme has details."
_NOT_LISTED = (
    "Some labels are present or uncertain, but not among their report's findings. "
    "Their details count as not assessed."
)
# For offsets into a text that the file lacks.
ANY_TEXT = " " * LONGEST_TEXT
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?[Ee]\+\d\d")
# A data frame or a spreadsheet wrote a patient's number so, and another file will have it plain.
_AS_A_QUANTITY = re.compile(r"[1-9]\d*\.0|[1-9]\d{0,2}(?:,\d{3})+")
# What databases, spreadsheets and data frames write for an empty cell. An id or a site may well be "NA".
_NULLS = {
    *("null", "(null)", "<null>", "[null]", "\\n", "nan", "<na>"),
    *("#n/a", "#nv", "#i/t", "#ref!", "#value!", "#div/0!", "#name?", "#num!", "#null!"),
}
EMPTY_CELLS = {"id": _NULLS, "site": _NULLS, "text": _NULLS | {"na", "n/a"}}
EMPTY_CELLS["patient"] = EMPTY_CELLS["text"] | {"none", "unknown", "-", "--", "?", "."}
_RECORD_KEYS = {*ROLES, "meta", "labels", "split", "findings", "left_empty", "rationales"}
_RECORD_KEYS |= {"spans", "codes", "relations"}
_EXPORT_KEYS = {
    *("source", "readers", "scheme_version", "reason", "evidence", "probabilities"),
    *("sources", "spans_source", "held_out", "weight", "voters", "model", "unfamiliar"),
}
_REASONS = ("evaluation", "disagreement", "uncertain", "rare", "random", "audit", "review", "unfamiliar")
_EXPORT_VALUES = {
    "source": (None, "automatic"),
    "reason": (None, *_REASONS, "pilot", "requested", "new_label", "cohort"),
}


def table_records(table: Table, source: Source) -> Iterator[tuple[int, Record]]:
    """Each row's number and record. A record's text may be empty."""
    dates = DateColumn(source.options.date_order, table.place)
    # Rows wait here for as long as their day could be their month.
    waiting: list[_Block] = []
    for part in table.blocks():
        if not part.rows and part.has_header and len(part.columns) != 1:
            return
        waiting.append(_Block(part, source, dates))
        while waiting and not dates.in_doubt:
            yield from waiting.pop(0).records()
    for block in waiting:
        yield from block.records()


class _Block:
    def __init__(self, table: Table, source: Source, dates: DateColumn) -> None:
        self._table, self._source, self._dates = table, source, dates
        self._rows = rows = list(table.rows)
        self._roles = require_roles(table, source.options, "text")
        self._texts = text_columns(table, self._roles, source.options)
        others = [column for column in table.columns if column not in (*self._roles.values(), *self._texts)]
        self._gold = gold = GoldColumns(others, source.scheme, rows)
        self._is_gold = source.options.gold and not source.options.suggestions
        if source.options.suggestions or (source.scheme and not source.scheme.labels):
            gold.pass_over_unknown_labels(source.remark_once)
        left_out = {
            # An export's codes repeat what its spans say.
            *(["codes"] if gold.spans else []),
            *(gold.names if source.options.gold else gold.holding_gold(rows)),
            *_export_keys(table, rows),
        }
        self._kept = [column for column in others if column not in left_out]
        self._span_reader = SpanReader(source.scheme) if self._is_gold and gold.spans else None
        if self._span_reader and source.scheme and not source.scheme.spans:
            self._span_reader = None
            if any(cells.get(gold.spans) for _, cells in rows):
                source.remark_once(_NO_SPAN_TYPES)
        self._relation_reader = RelationReader(source.scheme) if self._is_gold and gold.relations else None
        if self._relation_reader and source.scheme and not source.scheme.relations:
            self._relation_reader = None
            if any(cells.get(gold.relations) not in (None, "", "[]", []) for _, cells in rows):
                source.remark_once(_NO_RELATION_TYPES)
        if source.options.gold and gold.findings and not (source.scheme and source.scheme.detailed):
            source.remark_once(_NO_DETAILS)
        self._remark_on_kept_columns()
        self._provenance = Provenance(table.columns, source) if self._is_gold else None
        date_column = self._roles.get("date")
        self._days = [cell_text(cells.get(date_column)) if date_column else "" for _, cells in rows]
        for (number, _), day in zip(rows, self._days, strict=True):
            dates.add(number, day)

    def _remark_on_kept_columns(self) -> None:
        name, source = self._table.name, self._source
        for part in () if source.options.text_column else report_parts(self._kept):
            if any(isinstance(cells.get(part), str) for _, cells in self._rows):
                source.remark_once(
                    f"{name}: the column '{part}' is not in the reports' text. "
                    "If it belongs there, choose it as a second text column."
                )
        wanted = "gold" if self._is_gold else "label"
        if source.options.gold and (unread := unread_answers(self._kept, self._rows)):
            source.remark_once(
                f"{name}: these columns seem to hold answers, but give no {wanted}: {', '.join(unread)}. "
                "Name a column as its label, or its classes as labels. "
                "For CheXpert's columns, choose that format."
            )

    def records(self) -> Iterator[tuple[int, Record]]:
        for (number, cells), day in zip(self._rows, self._days, strict=True):
            date = self._dates.date(day)
            try:
                record = self._record(cells, date)
                if self._provenance:
                    record = self._with_gold(record, cells, number)
                    if record.is_gold:
                        self._provenance.check(cells)
                elif self._source.options.suggestions and self._source.options.gold:
                    record = self._with_suggestion(record, cells)
            except Refusal as refusal:
                raise Refusal(f"{self._table.place(number)}: {refusal}") from None
            yield number, record

    def _record(self, cells: Cells, date: datetime.date | None) -> Record:
        text = self._part(cells, self._texts[0]) if len(self._texts) == 1 else self._joined(cells)
        patient, own_id = checked(cells, self._roles, "patient"), checked(cells, self._roles, "id")
        site, meta = checked(cells, self._roles, "site"), _meta(cells, self._kept)
        report_id = own_id or derived_id(text, patient, date)
        return Record(
            report_id, text, site, patient, date, meta, edition=cells.get(EDITION), id_is_derived=not own_id
        )

    def _joined(self, cells: Cells) -> str:
        parts = ((column.rstrip(": "), self._part(cells, column)) for column in self._texts)
        return "\n\n".join(f"{heading}:\n{part}" for heading, part in parts if part)

    def _part(self, cells: Cells, column: str) -> str:
        written = checked(cells, {"text": column}, "text", LONGEST_TEXT)
        shown = shown_text(written, self._source.options.code_page)
        if shown is written:
            return written
        self._source.remark_once("Texts in RTF or HTML are read without their markup.")
        return cell_text(shown)

    def _with_gold(self, record: Record, cells: Cells, number: int) -> Record:
        marked = Marked()
        raw = raw_text(cells.get(self._roles["text"]), record.text) if len(self._texts) == 1 else record.text
        if self._span_reader:
            spans = cells.get(self._gold.spans)
            if len(self._texts) > 1 and spans not in (None, "", "[]", []):
                raise Refusal(
                    "spans count in one text. Choose one text column, or read the file without gold."
                )
            marked = self._span_reader.read(spans, raw, record.text)
        if self._source.for_project and any(_cuts_a_word(span, record.text) for span in marked.spans or ()):
            self._source.remark_once(
                f"{self._table.name}: some spans begin or end inside a word. "
                "If that is not meant, their offsets were counted in another copy of the text."
            )
        links = cells.get(self._gold.relations)
        relations = self._relation_reader.read(links, marked) if self._relation_reader else None
        for fault in marked.faults:
            may_be_named = is_name(record.id) and not self._source.options.deidentify
            name = f", report '{record.id}'" if may_be_named else ""
            self._source.remarks.append(f"{self._table.place(number)}{name}: {fault}.")
        said = self._labels_and_findings(cells, raw, record.text)
        labels, split = dict(said.labels) or None, self._gold.split(cells)
        return replace(
            record,
            labels=labels,
            split=split,
            spans=marked.spans,
            relations=relations,
            findings=said.findings,
            left_empty=said.left_empty,
            rationales=said.rationales,
        )

    def _with_suggestion(self, record: Record, cells: Cells) -> Record:
        """Neither its split nor its entities count. Without the text, a finding's words cannot be found."""
        if record.text and len(self._texts) == 1:
            said = self._gold.annotation(cells, raw_text(cells.get(self._texts[0]), record.text), record.text)
        else:
            said = self._gold.annotation(cells, ANY_TEXT, ANY_TEXT)
            said = replace(
                said, findings=said.findings and tuple(it.moved(lambda _: ()) for it in said.findings)
            )
        return record.with_annotation(None if said.is_empty else said)

    def _labels_and_findings(self, cells: Cells, raw: str, stored: str) -> Annotation:
        said = self._gold.annotation(cells, raw, stored)
        for finding in said.findings or ():
            if len(self._texts) > 1 and (finding.ranges or finding.evidence):
                raise Refusal("a finding's ranges count in one text. Choose one text column, or remove them.")
            if finding.asked == frozenset():
                self._source.remark_once(_NOT_LISTED)
        if not (rationales := self._gold.rationales(cells, said, raw, stored)):
            return said
        if len(self._texts) > 1:
            raise Refusal("rationales count in one text. Choose one text column, or remove them.")
        return replace(said, rationales=rationales)


def raw_text(cell: Any, otherwise: str) -> str:
    """A text as its file has it, in which offsets count."""
    return (
        "\n".join(map(str, cell)) if isinstance(cell, list) else cell if isinstance(cell, str) else otherwise
    )


def _cuts_a_word(span: Span, text: str) -> bool:
    return any(0 < edge < len(text) and text[edge - 1 : edge + 1].isalpha() for edge in span.extent)


def derived_id(text: str, patient: str, date: datetime.date | None) -> str:
    """Stored projects rely on this: if it changed, a file imported again would be added again."""
    return hashlib.sha256(f"{text}\0{patient}\0{date or ''}".encode()).hexdigest()[:16]


def checked(cells: Cells, roles: dict[str, str], role: str, longest: int = LONGEST_NAME) -> str:
    cell = cells.get(roles[role]) if role in roles else None
    if cell is None:
        return ""
    if not isinstance(cell, str):
        if role == "text" and isinstance(cell, list) and all(isinstance(line, str) for line in cell):
            cell = "\n".join(cell)
        elif isinstance(cell, dict | list | bool):
            raise Refusal(f"the {role} is not plain text. Write it as text, or choose another {role} column.")
    value = cell_text(cell)
    if len(value) < 8 and value.lower() in EMPTY_CELLS[role]:
        return ""
    if role in ("id", "patient") and _ROUNDED.fullmatch(value):
        raise Refusal(
            f"a spreadsheet has rounded the {role} to '{value}'. "
            "Export the file again, with that column as text."
        )
    if role == "patient" and not value.isalnum() and _AS_A_QUANTITY.fullmatch(value):
        return value.removesuffix(".0").replace(",", "")
    if len(value) > longest:
        raise Refusal(
            f"the {role} has {len(value):,} characters, and the most is {longest:,}. "
            f"Shorten it, or choose another {role} column."
        )
    return value


def _export_keys(table: Table, rows: list[Row]) -> set[str]:
    """What an export adds to its records. A hospital's own `source` or `reason` column is kept."""
    if "scheme_version" in table.columns:
        return _EXPORT_KEYS - {"model", "unfamiliar"}
    if not table.nested or not set(table.columns) <= _RECORD_KEYS | _EXPORT_KEYS:
        return set()
    # A scanner has a model too.
    own = {"weight", *(() if {"evidence", "sources"} & {*table.columns} else ("model", "unfamiliar"))} | {
        key
        for key, values in _EXPORT_VALUES.items()
        if any(cells.get(key) not in values for _, cells in rows)
    }
    return _EXPORT_KEYS - own


def _meta(cells: Cells, columns: list[str]) -> dict[str, Any]:
    meta: dict[str, Any] = {}
    for column in columns:
        cell = cells.get(column)
        if isinstance(cell, str):
            if cell := cell_text(cell):
                meta[column] = cell
        elif column == "meta" and isinstance(cell, dict):
            meta.update(cell)
        elif cell is not None:
            meta[column] = cell
    return meta
