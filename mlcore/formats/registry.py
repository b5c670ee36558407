"""The formats that Goldread reads, and which of them a file is in."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from mlcore.errors import Refusal
from mlcore.formats import delimited, json_files, plain_text
from mlcore.formats.table import Source, Table


@dataclass(frozen=True)
class Format:
    title: str
    suffixes: tuple[str, ...]
    read: Callable[[Source], Table]
    # Knows the format by its content, where the suffix says little.
    recognises: Callable[[Source], bool] | None = None


FORMATS = {
    "json": Format("JSON", (".json",), json_files.read_json, json_files.opens_as_json),
    "jsonl": Format("JSON Lines", (".jsonl", ".ndjson"), json_files.read_jsonl),
    "csv": Format("CSV", (".csv",), delimited.read, delimited.holds_table),
    "tsv": Format("TSV", (".tsv", ".tab"), delimited.read),
    "text": Format("Text, one report a file", (".txt", ".text", ""), plain_text.read),
}

# Files that would otherwise be misread as text, by their first bytes.
_NOT_READ = {
    "an Excel workbook or another office document": rb"PK\x03\x04|\xd0\xcf\x11\xe0",
    "an HL7 file": rb"(\xef\xbb\xbf)?\s*(MSH|FHS|BHS)\W\^~",
    "a DICOM file": rb"(?s).{128}DICM",
    "a PDF": rb"%PDF-",
    "an RTF document": rb"\{\\rtf",
    "an XML or HTML file": rb"(?i)(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html)",
    "an archive other than a zip": rb"(?s)\x1f\x8b|7z\xbc\xaf|Rar!\x1a|.{257}ustar[\0 ]",
}
_REMEDY = "Give the reports as CSV, TSV, JSON, JSON Lines or text files, alone or in a zip."


def format_of(source: Source) -> str:
    for kind, signature in _NOT_READ.items():
        if re.match(signature, source.data):
            raise Refusal(f"{source.name} is {kind}, which Goldread does not read. {_REMEDY}")
    # A zip is only a wrapper: its members have formats of their own.
    if (chosen := source.options.format.lower()) not in ("", "zip"):
        if name := chosen if chosen in FORMATS else _by_suffix(f".{chosen}"):
            return name
        raise Refusal(f"Unknown format '{chosen}'. Use one of: {', '.join(FORMATS)}.")
    name = _by_suffix(source.suffix)
    if name in (None, "text"):
        known = (name for name, kind in FORMATS.items() if kind.recognises and kind.recognises(source))
        name = next(known, name)
    if name is None:
        raise Refusal(
            f"{source.name}: Goldread does not read '{source.suffix}' files. {_REMEDY} "
            "If it is one of those, choose its format."
        )
    return name


def _by_suffix(suffix: str) -> str | None:
    return next((name for name, kind in FORMATS.items() if suffix in kind.suffixes), None)
