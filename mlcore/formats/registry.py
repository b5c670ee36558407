"""The formats that Goldread reads, and which of them a file is in."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice

from mlcore.errors import Refusal
from mlcore.formats.hospital import dicom, fhir, oru
from mlcore.formats.source import Source
from mlcore.formats.table import Table
from mlcore.formats.tables import delimited, json_files, parquet, workbook
from mlcore.formats.tools import brat, chexpert, doccano, label_studio, prodigy

_ROWS_SAMPLED = 200


@dataclass(frozen=True)
class Format:
    title: str
    suffixes: tuple[str, ...]
    read: Callable[[Source], Table | Iterable[Table]]
    # Knows the format by its content, where the suffix says little.
    recognises: Callable[[Source], bool] | None = None


@dataclass(frozen=True)
class Dialect:
    """A way of laying reports out in JSON or in a table."""

    title: str
    base: str
    # Is given the first rows, if they are JSON.
    recognises: Callable[[Table], bool]
    convert: Callable[[Table, Source], Table]
    has_csv_too: bool = False


def _read_text(source: Source) -> Table:
    """One report a file, with the file's stem as its id."""
    cells = {"id": source.stem, "text": source.text}
    return Table(source.name, list(cells), [(1, cells)], unit="", roles={"id": "id", "text": "text"})


_FORMATS = {
    "json": Format("JSON", (".json",), json_files.read_json, json_files.opens_as_json),
    "jsonl": Format("JSON Lines", (".jsonl", ".ndjson"), json_files.read_jsonl),
    "csv": Format("CSV", (".csv",), delimited.read, delimited.holds_table),
    "tsv": Format("TSV", (".tsv", ".tab"), delimited.read),
    "xlsx": Format("Excel (xlsx)", (".xlsx", ".xlsm"), workbook.read),
    "parquet": Format("Parquet", (".parquet",), parquet.read),
    "text": Format("Text, one report a file", (".txt", ".text", ""), _read_text),
    "hl7": Format("HL7 v2", (".hl7",), oru.read),
    "dicom": Format("DICOM SR", (".dcm",), dicom.read),
    "brat": Format("brat", (), brat.read),
}
_DIALECTS = {
    "fhir": Dialect("FHIR", "json", fhir.recognises, fhir.convert),
    "label-studio": Dialect("Label Studio", "json", label_studio.recognises, label_studio.convert),
    "prodigy": Dialect("Prodigy", "jsonl", prodigy.recognises, prodigy.convert),
    "doccano": Dialect("doccano", "jsonl", doccano.recognises, doccano.convert, has_csv_too=True),
    "chexpert": Dialect("CheXpert", "csv", chexpert.recognises, chexpert.convert),
}
FORMATS: dict[str, Format | Dialect] = {**_FORMATS, **_DIALECTS}

# Files that would otherwise be misread as text, by their first bytes.
_NOT_READ = {
    "an old office document (.xls, .doc), or one with a password": rb"\xd0\xcf\x11\xe0",
    "a PDF": rb"%PDF-",
    "an RTF document": rb"\{\\rtf",
    "an XML or HTML file": rb"(?i)(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html)",
    "an archive other than a zip": rb"(?s)\x1f\x8b|7z\xbc\xaf|Rar!\x1a|.{257}ustar[\0 ]",
}
_REMEDY = "Save the reports as CSV, xlsx, JSON Lines or text files, alone or in a zip."


def tables(source: Source) -> Iterator[tuple[str, Table]]:
    """The file's tables, each with the name of its format."""
    chosen = format_named(source.options.format)
    name = _base_format(source, chosen)
    found = _FORMATS[name].read(source)
    for table in [found] if isinstance(found, Table) else found:
        rows = iter(table.rows)
        first = replace(table, rows=list(islice(rows, _ROWS_SAMPLED if table.nested else 0)))
        table = replace(table, rows=chain(first.rows, rows))
        dialect = chosen if chosen in _DIALECTS else _dialect_of(first, chosen)
        yield (dialect, _DIALECTS[dialect].convert(table, source)) if dialect else (name, table)


def format_named(name: str) -> str:
    """The format's key, for any spelling of it or for its suffix."""
    plain = re.sub(r"[\W_]", "", name.lower())
    # A zip is only a wrapper: its members have formats of their own.
    if plain in ("", "zip"):
        return ""
    if key := next((key for key in FORMATS if key.replace("-", "") == plain), _by_suffix(f".{plain}")):
        return key
    raise Refusal(f"Unknown format '{name}'. Use one of: {', '.join(FORMATS)}.")


def _dialect_of(first: Table, chosen: str) -> str:
    # Choosing a plain table is the way to have a blank cell read as not assessed.
    if chosen and not first.nested:
        return ""
    fitting = (
        key for key, it in _DIALECTS.items() if it.base.startswith("json") == first.nested or it.has_csv_too
    )
    return next((key for key in fitting if _DIALECTS[key].recognises(first)), "")


def _base_format(source: Source, chosen: str) -> str:
    if dicom.recognises(source):
        return "dicom"
    for kind, signature in _NOT_READ.items():
        if re.match(signature, source.head):
            raise Refusal(f"{source.name} is {kind}, which Goldread does not read. {_REMEDY}")
    if source.head.startswith(b"PK\x03\x04"):
        return "xlsx"
    if source.head.startswith(parquet.SIGNATURE + b"\x15"):
        return "parquet"
    if chosen in _DIALECTS and _DIALECTS[chosen].has_csv_too and source.suffix == ".csv":
        return "csv"
    if chosen:
        return _DIALECTS[chosen].base if chosen in _DIALECTS else chosen
    if oru.recognises(source):
        return "hl7"
    name = _by_suffix(source.suffix)
    if name in (None, "text"):
        known = (name for name, kind in _FORMATS.items() if kind.recognises and kind.recognises(source))
        name = next(known, name)
    if name is None:
        kind = "such" if source.options.deidentify else f"'{source.suffix}'"
        raise Refusal(
            f"{source.name}: Goldread does not read {kind} files. {_REMEDY} "
            "If it is one of those, choose its format."
        )
    return name


def _by_suffix(suffix: str) -> str | None:
    return next((name for name, kind in _FORMATS.items() if suffix in kind.suffixes), None)
