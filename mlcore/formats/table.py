"""What every format's reader takes and gives."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import charset_normalizer

from mlcore.errors import Refusal
from mlcore.formats.options import ReadOptions

Cells = dict[str, Any]
Row = tuple[int, Cells]

_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Source:
    """One file, on disk or out of a zip."""

    name: str  # as messages give it
    stem: str
    suffix: str
    data: bytes
    options: ReadOptions

    @cached_property
    def text(self) -> str:
        text = self._decode().removeprefix("\ufeff").rstrip("\0\x1a")
        if text.count("\0") > max(2, len(text) // 20):
            raise self._not_text()
        return text.replace("\0", " ")

    def _decode(self) -> str:
        if encoding := self.options.encoding:
            try:
                return storable(self.data.decode(encoding), nul="\0")
            except UnicodeDecodeError as error:
                line = self.data.count(b"\n", 0, error.start) + 1
                raise Refusal(
                    f"{self.name}, line {line}: this is not {encoding} text. Give another encoding, or none."
                ) from None
            except (LookupError, ValueError):
                raise Refusal(f"Unknown encoding '{encoding}'. Give one such as utf-8 or cp1252.") from None
        # Left to rank UTF-8 against the code page, the library garbles words such as "effusion→drain".
        with suppress(UnicodeDecodeError):
            return self.data.decode()
        encodings = ["utf_16", self.options.code_page]
        match = charset_normalizer.from_bytes(self.data, cp_isolation=encodings, threshold=1.0).best()
        if match is None:
            raise self._not_text()
        return str(match)

    def _not_text(self) -> Refusal:
        return Refusal(
            f"{self.name} is not text in a known encoding. Save it as UTF-8, or give its encoding "
            "(such as utf-16-le or cp850)."
        )


@dataclass(frozen=True)
class Table:
    """A file's rows, each with its number and its cells by column. The rows may be read only once."""

    name: str
    columns: list[str]
    rows: Iterable[Row]
    unit: str = "line"  # what the numbers count; empty where the file is a single report
    # Set by a format that fixes which column is which; else the headers and the options decide.
    roles: dict[str, str] | None = None
    has_header: bool = True
    nested: bool = False  # cells may be numbers, lists and objects, not only text

    def place(self, number: int) -> str:
        return f"{self.name}, {self.unit} {number}" if self.unit else self.name


def storable(text: str, nul: str = " ") -> str:
    """Replace what a database cannot hold: NUL, and half of a surrogate pair."""
    return _SURROGATE.sub("\ufffd", text).replace("\0", nul)


def normalised(text: str) -> str:
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", text)


def cell_text(cell: Any) -> str:
    """A single value as stored text: NFC, with \\n line ends and no outer whitespace."""
    if isinstance(cell, str):
        return normalised(cell.strip())
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    return "" if cell is None else str(cell)
