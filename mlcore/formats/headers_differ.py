"""Notices a table that lacks a role which another table has, and has an unknown header in its place."""

from typing import NamedTuple

from mlcore.errors import Refusal
from mlcore.formats.columns import is_name, report_parts, table_roles
from mlcore.formats.source import Source
from mlcore.formats.table import Table

_MOST_COMPARED = 50
_GOLD_COLUMNS = ("labels", "spans", "split")


class _Headers(NamedTuple):
    name: str
    file: str
    columns: list[str]
    roles: dict[str, str]

    def lacking(self, other: "_Headers") -> str:
        missing = " or ".join(role for role in other.roles if role not in self.roles)
        known = {*self.roles.values(), *other.columns, *report_parts(self.columns), *_GOLD_COLUMNS}
        spare = [column for column in self.columns if column not in known]
        if not missing or not spare:
            return ""
        names = ", ".join(filter(is_name, spare[:10]))
        return f"{self.name} has no known header for the {missing}, unlike {other.name}. It has: {names}."


class HeaderComparison:
    def __init__(self) -> None:
        self._seen: dict[tuple[str, ...], _Headers] = {}

    def add(self, table: Table, source: Source) -> None:
        """Sheets of one workbook are refused. Separate files may well differ, and get a remark."""
        if table.roles is not None or tuple(table.columns) in self._seen or len(self._seen) > _MOST_COMPARED:
            return
        new = _Headers(table.name, source.name, table.columns, table_roles(table, source.options))
        earlier = sorted(self._seen.values(), key=lambda it: it.file != new.file)
        self._seen[tuple(table.columns)] = new
        for other in earlier:
            if difference := new.lacking(other) or other.lacking(new):
                if other.file == new.file:
                    raise Refusal(
                        f"{difference} Give the sheets the same headers, "
                        "or import one sheet at a time and name its columns."
                    )
                source.remarks.append(f"{difference} To name its columns, import that file on its own.")
                return
