"""The CheXpert labeler's CSV: 1 present, 0 absent, -1 uncertain, and a blank for unmentioned."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, BinaryIO

from mlcore.errors import Refusal
from mlcore.formats.columns import fold
from mlcore.formats.gold import BLANKS, as_number
from mlcore.formats.options import ExportLayout
from mlcore.formats.source import Source
from mlcore.formats.table import Cells, Row, Table, cell_text
from mlcore.formats.tables.writing import write_rows
from mlcore.scheme import ABSENT, PRESENT, UNCERTAIN, UNMENTIONED, Label, Scheme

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


def _keys(labels: Sequence[Label]) -> dict[str, str]:
    """The key of each finding and flag, by its folded column name. Keys win over titles."""
    kept = [label for label in labels if label.HAS_PRESENCE]
    names = {fold(it.title): it.key for it in reversed(kept)} | {fold(it.key): it.key for it in kept}
    if "effusion" in names:
        names.setdefault(fold("Pleural Effusion"), names["effusion"])
    return names


def _any_finding(scheme: Scheme | None, findings: Collection[str]) -> str | None:
    """The label above all of CheXpert's findings, which "No Finding" denies."""
    if scheme is None or not findings:
        return None
    roots = {[key, *(it.key for it in scheme.ancestors(key))][-1] for key in findings}
    return roots.pop() if len(roots) == 1 and roots.isdisjoint(findings) else None


def convert(table: Table, source: Source) -> Table:
    keys = _keys(source.scheme.labels if source.scheme else ())
    labelled = {column: keys[fold(column)] for column in table.columns if fold(column) in keys}
    kept = [column for column in table.columns if column not in labelled and fold(column) not in _KNOWN]
    lacked = [column for column in table.columns if column not in labelled and column not in kept]
    findings = {keys[fold(name)] for name in _OBSERVATIONS if name != _DEVICES and fold(name) in keys}
    no_finding = next((column for column in lacked if fold(column) == fold(_NO_FINDING)), None)
    any_finding = _any_finding(source.scheme, findings) if no_finding else None
    if any_finding and no_finding:
        lacked.remove(no_finding)

    def state(cells: Cells, column: str, number: int) -> str:
        written = cell_text(cells.get(column))
        if found := UNMENTIONED if written.lower() in BLANKS else _STATES.get(as_number(written)):
            return found
        raise Refusal(
            f"{table.place(number)}: '{column}' is not 1, 0, -1 or blank, as CheXpert has it. "
            "Correct it, or choose the format CSV."
        )

    def rows() -> Iterator[Row]:
        answered: set[str] = set()
        for number, cells in table.rows:
            labels = {}
            if source.options.gold:
                labels = {key: state(cells, column, number) for column, key in labelled.items()}
                if no_finding and any_finding and state(cells, no_finding, number) == PRESENT:
                    labels.setdefault(any_finding, ABSENT)
                answered.update(it for it in lacked if cell_text(cells.get(it)).lower() not in BLANKS)
            yield number, {column: cells.get(column) for column in kept} | {"labels": labels}
        if answered:
            names = ", ".join(column for column in lacked if column in answered)
            source.remarks.append(f"{table.name}: the scheme has no label for these answers: {names}.")

    if not table.has_header and len(kept) == 1:
        return replace(table, roles={"text": kept[0]})
    return replace(table, columns=[*kept, "labels"] if source.options.gold else kept, rows=rows())


def write(objects: Iterable[dict[str, Any]], out: BinaryIO, layout: ExportLayout) -> int:
    keys = _keys(layout.labels)
    columns = {name: keys.get(fold(name)) for name in _OBSERVATIONS}
    findings = {key for name, key in columns.items() if key and name != _DEVICES}
    others = [label.key for label in layout.labels if label.HAS_PRESENCE]
    columns |= {key: key for key in others if key not in columns.values()}

    def row(fields: dict[str, Any]) -> list[Any]:
        labels = fields.get("labels", {})
        is_clear = findings and all(labels.get(key) in (ABSENT, UNMENTIONED) for key in findings)
        states = (_NUMBERS.get(labels.get(key)) for key in columns.values())
        return [fields["id"], fields["text"], 1.0 if is_clear else None, *states]

    return write_rows(["id", "Reports", _NO_FINDING, *columns], map(row, objects), out)
