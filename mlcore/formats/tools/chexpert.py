"""The CheXpert labeler's CSV: 1 present, 0 absent, -1 uncertain, and a blank for unmentioned."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, BinaryIO

from mlcore.errors import Refusal
from mlcore.formats.columns import fold
from mlcore.formats.gold import BLANKS, as_number, label_names
from mlcore.formats.layout import Layout
from mlcore.formats.sheets import write_rows
from mlcore.formats.source import Source
from mlcore.formats.table import Row, Table, cell_text
from mlcore.scheme import ABSENT, PRESENT, UNCERTAIN, UNMENTIONED, Scheme

_NO_FINDING, _DEVICES = "No Finding", "Support Devices"
_OBSERVATIONS = [
    "Enlarged Cardiomediastinum", "Cardiomegaly", "Lung Lesion", "Lung Opacity", "Edema", "Consolidation",
    "Pneumonia", "Atelectasis", "Pneumothorax", "Pleural Effusion", "Pleural Other", "Fracture", _DEVICES,
]  # fmt: skip
_KNOWN = {fold(name) for name in [_NO_FINDING, *_OBSERVATIONS]}
_NUMBERS = {PRESENT: 1.0, ABSENT: 0.0, UNCERTAIN: -1.0}
_STATES: dict[float | None, str] = {number: state for state, number in _NUMBERS.items()}


def recognises(table: Table) -> bool:
    names = set(map(fold, table.columns))
    return fold(_NO_FINDING) in names and len(names & _KNOWN) > len(_KNOWN) / 2


def _keys(scheme: Scheme | None) -> dict[str, str]:
    """The key of each finding and flag, by its folded column name."""
    names = label_names(scheme)
    if "effusion" in names:
        names.setdefault(fold("Pleural Effusion"), names["effusion"])
    return {name: key for name, key in names.items() if scheme and not scheme.by_key[key].options}


def convert(table: Table, source: Source) -> Table:
    keys = _keys(source.scheme)
    labelled = {column: keys[fold(column)] for column in table.columns if fold(column) in keys}
    kept = [column for column in table.columns if column not in labelled and fold(column) not in _KNOWN]

    def rows() -> Iterator[Row]:
        for number, cells in table.rows:
            labels = {}
            for column, key in labelled.items() if source.options.gold else ():
                written = cell_text(cells.get(column))
                labels[key] = UNMENTIONED if written.lower() in BLANKS else _STATES.get(as_number(written))
                if labels[key] is None:
                    raise Refusal(
                        f"{table.place(number)}: '{column}' is not 1, 0, -1 or blank, as CheXpert has it. "
                        "Correct it, or choose the format CSV."
                    )
            yield number, {column: cells.get(column) for column in kept} | {"labels": labels}

    if not table.has_header and len(kept) == 1:
        return replace(table, roles={"text": kept[0]})
    return replace(table, columns=[*kept, "labels"] if source.options.gold else kept, rows=rows())


def write(objects: Iterable[dict[str, Any]], out: BinaryIO, layout: Layout) -> int:
    keys = _keys(layout.scheme)
    columns = {name: keys.get(fold(name)) for name in _OBSERVATIONS}
    findings = {key for name, key in columns.items() if key and name != _DEVICES}
    others = [label.key for label in layout.scheme.labels if not label.options]
    columns |= {key: key for key in others if key not in columns.values()}

    def row(fields: dict[str, Any]) -> list[Any]:
        labels = fields.get("labels", {})
        is_clear = findings and all(labels.get(key) in (ABSENT, UNMENTIONED) for key in findings)
        states = (_NUMBERS.get(labels.get(key)) for key in columns.values())
        return [fields["id"], fields["text"], 1.0 if is_clear else None, *states]

    return write_rows(["id", "Reports", _NO_FINDING, *columns], map(row, objects), out)
