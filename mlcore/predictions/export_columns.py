"""What Goldread's exports say beside the answers: weights, what cannot test the model, further votes."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import TypeAdapter, ValidationError

from mlcore.annotation import MODEL, RULES, Floats
from mlcore.errors import Refusal
from mlcore.evaluation import archive_weights
from mlcore.formats import ReadOptions
from mlcore.formats.columns import require_roles
from mlcore.formats.gold import as_number
from mlcore.formats.registry import tables
from mlcore.formats.table import Table, cell_text
from mlcore.formats.tools import brat
from mlcore.formats.unpacking import sources

_VOTES = TypeAdapter(dict[str, dict[str, str | None]])


def column_cells(path: Path, column_of: Callable[[Table], str]) -> Iterator[tuple[str, str, Any]]:
    """Each row's place, id and cell, from the tables in which `column_of` names a column."""
    for place, report_id, (cell,) in row_cells(path, lambda table: [column_of(table)]):
        yield place, report_id, cell


def row_cells(path: Path, columns_of: Callable[[Table], list[str]]) -> Iterator[tuple[str, str, list[Any]]]:
    """The same for several columns, of which a table must have the first."""
    options = ReadOptions(gold=True)
    for source in brat.paired(list(sources(path, options))):
        for _, whole in tables(source):
            for table in whole.blocks():
                if (columns := columns_of(table))[0]:
                    id_column = require_roles(table, options, "id")["id"]
                    for number, cells in table.rows:
                        wanted = [cells.get(it) if it else None for it in columns]
                        yield table.place(number), cell_text(cells.get(id_column)), wanted


def read_weights(path: Path, *, strict: bool) -> dict[str, float]:
    """Unless `strict`, a cell that is no weight counts as empty: it may be a patient's, as in "80 kg"."""

    def column_of(table: Table) -> str:
        # In a hospital's own table, that column is the patient's.
        is_export = table.nested or "scheme_version" in table.columns
        return "weight" if is_export and "weight" in table.columns else ""

    weights = {}
    for place, report_id, cell in column_cells(path, column_of):
        if written := cell_text(cell):
            weight = as_number(written)
            if weight is not None and 0 < weight < math.inf:
                weights[report_id] = weight
            elif strict:
                raise Refusal(f"{place}: the weight is not a number above 0. Export the gold again.")
    return weights


def read_not_held_out(path: Path) -> set[str]:
    cells = column_cells(path, lambda table: "held_out" if "held_out" in table.columns else "")
    return {report_id for _, report_id, cell in cells if cell is False or cell_text(cell).lower() == "false"}


def read_further_votes(path: Path, report_ids: Sequence[str]) -> dict[str, list[dict[str, str | None]]]:
    """Each further voter's labels for these reports, from a JSONL export."""
    votes: dict[str, dict[str, dict[str, str | None]]] = {}
    cells = column_cells(path, lambda table: "voters" if table.nested and "voters" in table.columns else "")
    for place, report_id, cell in cells:
        try:
            for voter, labels in _VOTES.validate_python(cell or {}).items():
                votes.setdefault(voter, {})[report_id] = labels
        except ValidationError:
            raise Refusal(f"{place}: 'voters' must give labels by a voter's name. Export it again.") from None
    further = sorted(votes.keys() - {MODEL, RULES})
    return {voter: [votes[voter].get(report_id, {}) for report_id in report_ids] for voter in further}


def weights_of(report_ids: Sequence[str], weights: Mapping[str, float]) -> Floats | None:
    """Those that are scored also stand in for the others of their weight, as on the dashboard."""
    if not (weights and report_ids):
        return None
    scored = set(report_ids)
    is_scored = np.array([report_id in scored for report_id in weights])
    spread = archive_weights(1 / np.array(list(weights.values())), is_scored)
    by_id = dict(zip((it for it in weights if it in scored), spread.tolist(), strict=True))
    return np.array([by_id[report_id] for report_id in report_ids])
