"""The table that every hospital format is read into."""

from collections.abc import Iterable

from mlcore.formats.columns import ROLES
from mlcore.formats.options import NO_COLUMN
from mlcore.formats.source import Source, storable
from mlcore.formats.table import EDITION, Cells, Row, Table
from mlcore.records import Edition


def report(edition: Edition, **columns: str) -> Cells:
    return {role: storable(cell) for role, cell in columns.items()} | {EDITION: edition}


def table(source: Source, rows: Iterable[Row], unit: str) -> Table:
    """The options may say that a role has no column, as for any other table."""
    roles = {role: role for role in ROLES if role == "text" or source.options.column(role) != NO_COLUMN}
    return Table(source.name, list(ROLES), rows, unit, roles)
