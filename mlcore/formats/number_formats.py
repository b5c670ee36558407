"""Numbers that a workbook shows with leading zeros, as it does ids under the format 0000000."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator

# Digits, at least two of them zeros, among fixed characters: 0000000, 000000\-0000 or "A"0000.
_PIECE = re.compile(r'"([^"]*)"|\\(.)|([-/ ()])|([0#])')
_FORMAT_CODE = re.compile(r'formatCode="([^"]*)"')


def has_padding(archive: zipfile.ZipFile) -> bool:
    styles = "".join(
        archive.read(name).decode(errors="replace")
        for name in archive.namelist()
        if name.endswith("styles.xml")
    )
    return any(padded(1, code.replace("&quot;", '"')) for code in _FORMAT_CODE.findall(styles))


def padded(number: int, number_format: str) -> str:
    """The number as the format shows it. Empty for a format that does not pad."""
    code = number_format.partition(";")[0]
    pieces = _PIECE.findall(code)
    if _PIECE.sub("", code) or sum(piece[3] == "0" for piece in pieces) < 2:
        return ""
    digits, shown = list(str(number)), list[str]()
    first = next(place for place, piece in enumerate(pieces) if piece[3])
    for place, (*fixed, digit) in reversed(list(enumerate(pieces))):
        if not digit:
            shown.append("".join(fixed))
        elif digits:
            shown.append("".join(digits) if place == first else digits.pop())
        elif digit == "0":
            shown.append("0")
    return "".join(reversed(shown)).strip()


def padded_cells(workbook: bytes, sheet: str) -> Iterator[dict[int, str]]:
    """For each row from the first, its padded numbers by column. The fast library gives no formats."""
    import openpyxl

    # Its warnings are about styles and extensions that it drops.
    with warnings.catch_warnings(action="ignore"):
        cells = openpyxl.load_workbook(io.BytesIO(workbook), read_only=True, data_only=True)[sheet]
    cells.reset_dimensions()
    for row in cells.iter_rows():
        yield {
            column: shown
            for column, cell in enumerate(row)
            if type(cell.value) is int
            and cell.value >= 0
            and (shown := padded(cell.value, cell.number_format))
        }
