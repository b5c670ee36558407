"""Which column holds the text, the id, the site, the patient and the date."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import yaml

from mlcore.errors import Refusal
from mlcore.formats.options import NO_COLUMN, ReadOptions
from mlcore.formats.table import Table

ROLES = ("id", "text", "site", "patient", "date")


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """Only the letters and digits, so that `Study Date`, `study_date` and `StudyDate` are one name."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFD", name).casefold())


def word_lists(file_name: str) -> dict[str, list[str]]:
    return dict(yaml.safe_load(Path(__file__).with_name(file_name).read_bytes()))


@cache
def _usual_names() -> dict[str, list[str]]:
    return {role: [fold(name) for name in names] for role, names in word_lists("headers.yaml").items()}


def is_name(cell: str) -> bool:
    """Whether this reads as a name and not as a sentence, and so may be shown in a message."""
    words = cell.split()
    is_sentence = cell.endswith((".", "!")) and len(words[-1]) > 4
    return len(cell) <= 50 and len(words) <= 5 and "\n" not in cell and not is_sentence


def find_roles(columns: Sequence[str], options: ReadOptions) -> dict[str, str]:
    """The column of each role that has one: as chosen in the options, or else by its usual names."""
    folded = {fold(column): column for column in reversed(columns) if len(column) < 200}
    roles = {}
    for role in ROLES:
        chosen = options.column(role)
        if chosen not in ("", NO_COLUMN) and (
            column := chosen if chosen in columns else folded.get(fold(chosen))
        ):
            roles[role] = column
    for role in ROLES:
        if not options.column(role):
            usual = (folded[name] for name in _usual_names()[role] if name in folded)
            if column := next((column for column in usual if column not in roles.values()), None):
                roles[role] = column
    return roles


def table_roles(table: Table, options: ReadOptions) -> dict[str, str]:
    if table.roles is not None:
        return table.roles
    roles = find_roles(table.columns, options)
    if not options.text_column and f"{roles.get('text')} (2)" in table.columns:
        del roles["text"]  # two columns bear its name, so the user must say which
    return roles


def require_roles(table: Table, options: ReadOptions, needed: str) -> dict[str, str]:
    """The table's roles, or a refusal if it lacks the `needed` one or a column that the user named."""
    roles = table_roles(table, options)
    for role in ROLES if table.roles is None else ():
        if role not in roles and (chosen := options.column(role)) not in ("", NO_COLUMN):
            raise Refusal(
                f"{table.name} has no column '{chosen}'. {_found(table)} Choose one as the {role} column."
            )
    if needed not in roles:
        raise Refusal(
            f"{table.name}: cannot tell which column holds the report's {needed}. {_found(table)} "
            f"Choose the {needed} column, or name it '{needed}' in the file."
        )
    return roles


def _found(table: Table) -> str:
    names = ", ".join(column if is_name(column) else "(a long name)" for column in table.columns[:50])
    if table.has_header:
        return f"Columns found: {names}."
    return f"It seems to have no header row, so its columns are called: {names}."


def unique_names(header: Sequence[str]) -> list[str]:
    """A name of its own for each column, be its header blank or repeated."""
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = first = cell or f"column {number}"
        copies = 1
        while name in names:
            copies += 1
            name = f"{first} ({copies})"
        names[name] = None
    return list(names)
