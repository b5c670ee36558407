"""Which column holds the text, the id, the site, the patient and the date."""

import re
import unicodedata
from collections.abc import Container, Sequence
from functools import cache, lru_cache
from itertools import chain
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


def _by_name(columns: Sequence[str]) -> dict[str, str]:
    """Each column by its folded name. The first of two wins."""
    return {_header_name(column): column for column in reversed(columns) if len(column) < 200}


@lru_cache(maxsize=4096)
def _header_name(column: str) -> str:
    """`Hospital #` is a hospital number, and not the hospital."""
    numbered = fold(re.sub("[#№]", "no", column))
    return numbered if any(numbered in names for names in _usual_names().values()) else fold(column)


def _usual(kind: str, by_name: dict[str, str], taken: Container[str] = ()) -> str:
    columns = (by_name[name] for name in _usual_names()[kind] if name in by_name)
    return next((column for column in columns if column not in taken), "")


def _chosen(name: str, columns: Sequence[str], by_name: dict[str, str]) -> str:
    return name if name in columns else by_name.get(_header_name(name), "")


def report_parts(columns: Sequence[str]) -> list[str]:
    """The columns that are named as a report's findings and as its impression."""
    by_name = _by_name(columns)
    return [column for kind in ("findings", "impression") if (column := _usual(kind, by_name))]


def _usual_text(by_name: dict[str, str], taken: Container[str]) -> list[str]:
    if whole := _usual("text", by_name, taken):
        return [whole]
    parts = [_usual(kind, by_name, taken) for kind in ("findings", "impression")]
    if all(parts):
        return parts
    # CheXbert's layout. Any other part alone may stand beside the rest of its report.
    return parts[1:] if fold(parts[1]) == "reportimpression" else []


def find_roles(columns: Sequence[str], options: ReadOptions) -> dict[str, str]:
    """The column of each role that has one: as chosen in the options, or else by its usual names.

    Of several text columns it gives the first.
    """
    by_name = _by_name(columns)
    roles = {}
    for role in ROLES:
        chosen = options.column(role)
        if chosen not in ("", NO_COLUMN) and (column := _chosen(chosen, columns, by_name)):
            roles[role] = column
    for role in ROLES:
        if not options.column(role):
            taken = roles.values()
            usual = _usual_text(by_name, taken) if role == "text" else [_usual(role, by_name, taken)]
            if any(usual):
                roles[role] = usual[0]
    return roles


def table_roles(table: Table, options: ReadOptions) -> dict[str, str]:
    if table.roles is not None:
        return table.roles
    roles = find_roles(table.columns, options)
    if not options.column("text") and f"{roles.get('text')} (2)" in table.columns:
        del roles["text"]  # two columns bear its name, so the user must say which
    return roles


def text_columns(table: Table, roles: dict[str, str], options: ReadOptions) -> list[str]:
    """The columns that make up the text, in order. Those that the table lacks are left out."""
    if "text" not in roles or table.roles is not None:
        return [roles["text"]] if "text" in roles else []
    by_name = _by_name(table.columns)
    usual = _usual_text(by_name, [column for role, column in roles.items() if role != "text"])
    named = ([_chosen(name, table.columns, by_name)] if name else usual for name in options.text_columns)
    return list(dict.fromkeys(filter(None, chain.from_iterable(named))))


def require_roles(table: Table, options: ReadOptions, needed: str) -> dict[str, str]:
    """The table's roles, or a refusal if it lacks the `needed` one or a column that the user named."""
    roles = table_roles(table, options)
    if options.suggestions and "id" in roles:
        needed = "id"
    named = [(role, options.column(role)) for role in ROLES] + [("text", it) for it in options.text_columns]
    for role, chosen in named if table.roles is None else ():
        if chosen not in ("", NO_COLUMN) and not _chosen(chosen, table.columns, _by_name(table.columns)):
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
