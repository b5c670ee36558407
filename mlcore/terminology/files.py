"""A terminology's CSV file, as people and spreadsheets save it."""

import csv
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import yaml

from mlcore.errors import Refusal
from mlcore.formats.columns import fold, is_name
from mlcore.formats.options import ReadOptions
from mlcore.formats.source import Source
from mlcore.formats.table import cell_text
from mlcore.formats.tables.delimited import split_rows
from mlcore.formats.tables.header_row import Header, find_header
from mlcore.terminology.concepts import Concept, Terminology
from mlcore.terminology.phrasing import DATA_FOLDER
from mlcore.text.languages import language as language_of

COLUMNS = ("code", "title", "parent", "synonyms")
LONGEST_CODE = 50
_KEPT_IN_MEMORY = 8
_SYNONYM_BREAK = re.compile(r"[|\n]")


def read_terminology(path: Path | str, language: str = "en", name: str = "") -> Terminology:
    """Read the file, unless it is unchanged since the last call. A refusal calls it `name`, if given."""
    path = Path(path)
    try:
        state = path.stat()
        return _read(path.resolve(), (state.st_mtime_ns, state.st_size), language, name or path.name)
    except OSError as error:
        raise Refusal(
            f"Cannot read the terminology {path}: {error.strerror}. Check its name and its permissions."
        ) from None


def write_terminology(terminology: Terminology, path: Path) -> None:
    """Write the CSV file that `read_terminology` reads back."""
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(COLUMNS)
        rows.writerows((each.code, each.title, each.parent, "|".join(each.synonyms)) for each in terminology)


@lru_cache(_KEPT_IN_MEMORY)
def _read(path: Path, _version: tuple[int, int], language: str, name: str) -> Terminology:
    options = ReadOptions(id_column="code", text_column="title", code_page=language_of(language).code_page)
    source = Source(name, path.stem, path.suffix, path.read_bytes(), options)
    if source.data.startswith(b"PK\x03\x04"):
        raise Refusal(f"{name} is a workbook or a zip. Save the terminology as a CSV file.")
    concepts: dict[str, Concept] = {}
    lines: dict[str, int] = {}
    for line, concept in _concepts(source):
        key = concept.code.casefold()
        if key in concepts:
            raise Refusal(
                f"{name}, line {line}: the code '{concept.code}' is already on line {lines[key]}. "
                "Keep one row, and give the other title as a synonym."
            )
        concepts[key], lines[key] = concept, line
    if not concepts:
        raise Refusal(f"{name} holds no codes. Give a row for each code, under the header 'code,title'.")
    return Terminology(_with_parents(concepts, lines, name), language)


def _concepts(source: Source) -> Iterator[tuple[int, Concept]]:
    header = find_header(source.text, source.options)
    if header is None:
        return
    places = _places(header, source.name)
    rows = split_rows(source, header)
    _, heading = next(rows)
    for line, cells in rows:
        if cells == heading:
            continue
        try:
            yield line, _concept(cells, places, len(heading))
        except Refusal as refusal:
            raise Refusal(f"{source.name}, line {line}: {refusal}") from None


def _places(header: Header, name: str) -> list[int | None]:
    """Where each of the four columns stands."""
    usual = yaml.safe_load((DATA_FOLDER / "columns.yaml").read_bytes())
    found = [fold(cell) for cell in header.cells]
    places = [
        next((found.index(known) for known in map(fold, usual[column]) if known in found), None)
        for column in COLUMNS
    ]
    for column, place in zip(COLUMNS[:2], places, strict=False):
        if place is None:
            # The file may be one of reports, given by mistake.
            shown = ", ".join(cell if is_name(cell) else "(a long name)" for cell in header.cells[:10])
            raise Refusal(
                f"{name}, line {header.line + 1}: no column is named '{column}' (found: {shown}). "
                "Start the file with the header 'code,title', or 'code,title,parent,synonyms'."
            )
    return places


def _concept(cells: list[str], places: list[int | None], width: int) -> Concept:
    if any(map(str.strip, cells[width:])):
        raise Refusal(
            f"the table has {width} columns, but this row has {len(cells)}. "
            'Put double quotes (") around each cell that holds a separator.'
        )
    code, title, parent, synonyms = [
        cell_text(cells[place]) if place is not None and place < len(cells) else "" for place in places
    ]
    if not code:
        raise Refusal("this row has no code. Give it one, or remove the row.")
    if len(code) > LONGEST_CODE or not code.isprintable():
        raise Refusal(f"this is not a code. Give one of up to {LONGEST_CODE} characters, on one line.")
    if not title:
        raise Refusal(f"the code '{code}' has no title. Give it one, or remove the row.")
    others = filter(None, map(_one_line, _SYNONYM_BREAK.split(synonyms))) if synonyms else ()
    return Concept(code, _one_line(title), parent, tuple(others))


def _one_line(name: str) -> str:
    return " ".join(name.split())


def _with_parents(concepts: dict[str, Concept], lines: dict[str, int], name: str) -> Iterator[Concept]:
    """Each concept, with its parent spelt as on the parent's own row."""
    rooted = {""}
    for key, concept in concepts.items():
        path: dict[str, Concept] = {}
        while key not in rooted:
            child = path[key] = concepts[key]
            place, key = f"{name}, line {lines[key]}", child.parent.casefold()
            if key and key not in concepts:
                raise Refusal(
                    f"{place}: the parent '{child.parent[:LONGEST_CODE]}' is not a code in this file. "
                    "Add a row for it, or empty the cell. A title that holds a separator needs double quotes."
                )
            if key in path:
                raise Refusal(
                    f"{place}: '{child.code}' is its own ancestor. Give it another parent, or none."
                )
        rooted.update(path)
        parent = concept.parent and concepts[concept.parent.casefold()].code
        yield concept if parent == concept.parent else replace(concept, parent=parent)
