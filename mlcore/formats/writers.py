"""The formats that Goldread writes, and what each cannot carry."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, BinaryIO

from mlcore.formats.limits import LONGEST_CELL
from mlcore.formats.options import ExportLayout
from mlcore.formats.tables import parquet
from mlcore.formats.tables.writing import write_csv, write_workbook
from mlcore.formats.tools import brat, chexpert, doccano, label_studio, prodigy
from mlcore.formats.writing import write_loadable


@dataclass(frozen=True)
class Writer:
    """A format that exports can be written in."""

    title: str
    suffix: str
    write: Callable[[Iterable[dict[str, Any]], BinaryIO, ExportLayout], int]
    # What is lost of each key of a record.
    loses: dict[str, str] = field(default_factory=dict)
    # Whether it can be a table of any columns. The other tools need the text.
    is_plain: bool = False
    is_binary: bool = False

    def losses(self, layout: ExportLayout) -> str:
        """A sentence on what such records lose, or nothing."""
        lacking = {
            "labels": not layout.labels,
            "spans": not layout.span_types,
            "relations": not layout.relations,
        }
        has = {*layout.keys, *["numbers"] * ("labels" in layout.keys and bool(layout.scheme.numbers))}
        lost = [self.loses[key] for key in self.loses if key in has and not lacking.get(key)]
        return f"{self.title} cannot carry {'; '.join(lost)}." if lost else ""


_TABLE = {"probabilities": "the evidence, and the probabilities of the states not chosen"}
_TOOL = {
    "findings": "findings and their details",
    "rationales": "the key words that readers marked",
    "left_empty": "which choices and numbers a report was found to lack",
    "readers": "who read a report, and under which scheme",
    "reason": "the reason for queuing",
    "probabilities": "evidence and probabilities",
    "weight": "the evaluation reports' weights",
    "sources": "which labels are gold",
}
_COLUMNS = {"site": "site, patient, date, split and other columns"}
_PIECES = "the gaps in a discontinuous span, which runs from its first word to its last"
_NESTED = "a span inside another, unless its project allows overlapping spans"

WRITERS = {
    "jsonl": Writer("JSONL", ".jsonl", write_loadable, is_plain=True),
    "csv": Writer("CSV", ".csv", write_csv, _TABLE, is_plain=True),
    "xlsx": Writer(
        "Excel",
        ".xlsx",
        write_workbook,
        {"text": f"more than {LONGEST_CELL:,} characters in a cell"} | _TABLE,
        is_plain=True,
        is_binary=True,
    ),
    "parquet": Writer("Parquet", ".parquet", parquet.write, _TABLE, is_plain=True, is_binary=True),
    "label-studio": Writer("Label Studio", ".json", label_studio.write, _TOOL),
    "doccano": Writer(
        "doccano",
        ".jsonl",
        doccano.write,
        {"spans": f"codes and entities' states; {_PIECES}; {_NESTED}"} | _TOOL,
    ),
    "prodigy": Writer("Prodigy", ".jsonl", prodigy.write, _TOOL),
    "brat": Writer(
        "brat", ".zip", brat.write, {"labels": "a report's labels"} | _COLUMNS | _TOOL, is_binary=True
    ),
    "chexpert": Writer(
        "CheXpert",
        ".csv",
        chexpert.write,
        {
            "labels": "choices; the difference between unmentioned and not assessed, which are both blank",
            "numbers": "numbers",
            "spans": "spans and codes",
            "relations": "relations",
        }
        | _COLUMNS
        | _TOOL,
    ),
}
