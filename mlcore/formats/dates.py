"""A column of dates, in the spellings of six languages. Day and month are never guessed."""

import datetime
import re
from collections import defaultdict
from collections.abc import Callable
from functools import cache, lru_cache

from mlcore.errors import Refusal
from mlcore.formats.columns import fold, word_lists

ORDERS = {"dmy": "day first (dmy)", "mdy": "month first (mdy)"}

_NO_DATE = {"", "na", "nan", "nat", "null", "none", "unknown", "n", "00000000", "00000000000000"}
_TIME = re.compile(r"(?:(?<=\d)T|(?<=\d{4}):|[\s,]+)\d{1,2}(?:[:h]\d\d|\s?[ap]m\b)\S*", re.IGNORECASE)
_YEAR_FIRST = re.compile(r"(\d{4})([-/. ]?)(\d\d?)\2(\d\d?)(?:[T\s,_].*|Z|[+-]\d\d:?\d\d|\.)?")
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)(?:\d{4}(?:\d\d)?(?:\.\d+)?(?:[+-]\d{4})?)?")
_YEAR_LAST = re.compile(r"(?:[^\W\d]+\W+)?(\d\d?) ?[-/. ] ?(\d\d?) ?[-/. ] ?(\d{4}|\d\d)(?:[T\s,].*|\.)?")
_SPREADSHEET_DAYS = re.compile(r"([2-6]\d{4})(?:[.,]\d+)?")
_UNIX_TIME = re.compile(r"(1[0-8]\d{8})(?:\d{3})?")

Readings = dict[str, datetime.date]


class DateColumn:
    """Takes a column a part at a time. Its dates are known once nothing in it is left in doubt."""

    def __init__(self, order: str, place: Callable[[int], str]) -> None:
        if order and order not in ORDERS:
            raise Refusal(f"Unknown date order '{order}'. Use {' or '.join(ORDERS.values())}.")
        self._order, self._place = order, place
        self._settled_by = "the date order given"
        self._doubt: tuple[int, str] | None = None

    @property
    def in_doubt(self) -> bool:
        return self._doubt is not None and not self._order

    def add(self, row: int, cell: str) -> None:
        readings = _readings(cell)
        if not readings:
            if fold(cell) not in _NO_DATE:
                raise Refusal(
                    f"{self._place(row)}: the date{_shown(cell)} cannot be read. Write it like 2024-03-18, "
                    "leave it empty, or rename the column if it does not hold dates."
                )
        elif self._order:
            if self._order not in readings:
                raise Refusal(
                    f"{self._place(row)}: the date{_shown(cell)} cannot be read {ORDERS[self._order]}, as "
                    f"{self._settled_by} asks. Correct the date order, or write every date like 2024-03-18."
                )
        elif len(readings) == 1:
            (self._order,), self._settled_by = readings, f"the date in {self._place(row)}"
        elif readings["dmy"] != readings["mdy"]:
            self._doubt = self._doubt or (row, cell)

    def date(self, cell: str) -> datetime.date | None:
        if self._doubt and not self._order:
            row, cell = self._doubt
            raise Refusal(
                f"{self._place(row)}: the date{_shown(cell)} could be day first or month first, and "
                "no other row settles it. Set the date order to dmy (day first) or mdy (month first)."
            )
        return _readings(cell).get(self._order or "dmy")


def _shown(cell: str) -> str:
    # A shifted column can put a report here.
    return f" '{cell}'" if re.fullmatch(r"[\d\W]{1,30}", cell) else ""


@lru_cache(maxsize=2**15)
def _readings(cell: str) -> Readings:
    """The date under each order in which the cell is a valid one."""
    if match := _YEAR_LAST.fullmatch(cell):
        first, second, year = match.groups()
        dates = {"dmy": _date(year, second, first), "mdy": _date(year, first, second)}
        return {order: date for order, date in dates.items() if date}
    date = _unambiguous(cell)
    return dict.fromkeys(ORDERS, date) if date else {}


def _unambiguous(cell: str) -> datetime.date | None:
    if match := _COMPACT.fullmatch(cell):
        return _date(*match.groups())
    if match := _SPREADSHEET_DAYS.fullmatch(cell):
        return datetime.date(1899, 12, 30) + datetime.timedelta(int(match[1]))
    if match := _UNIX_TIME.fullmatch(cell):
        return datetime.datetime.fromtimestamp(int(match[1]), datetime.UTC).date()
    if (match := _YEAR_FIRST.fullmatch(cell)) and (match[2] or len(match[3] + match[4]) == 4):
        return _date(match[1], match[3], match[4])
    return _with_month_name(_TIME.sub("", cell)) if len(cell) < 80 else None


def _with_month_name(cell: str) -> datetime.date | None:
    words = (fold(word) for word in re.findall(r"[^\W\d]+", cell))
    months = [_months()[word] for word in words if word in _months()]
    numbers = re.findall(r"(?<!\d)(?<! [+-])\d+", cell)
    if not months or len(numbers) < 2:
        return None
    day, year = numbers[:2] if len(numbers[0]) < 3 else (numbers[1], numbers[0])
    # The last name counts, as a weekday may come first: "mar." is also Tuesday.
    return _date(year, months[-1], day) if len(year) in (2, 4) and len(day) < 3 else None


def _date(year: str, month: str | int, day: str) -> datetime.date | None:
    century = 0 if len(year) == 4 else 2000 if int(year) < 69 else 1900
    try:
        return datetime.date(century + int(year), int(month), int(day))
    except ValueError:
        return None


@cache
def _months() -> dict[str, int]:
    starts = defaultdict(set)
    for months in word_lists("months.yaml").values():
        for number, names in enumerate(months, 1):
            for name in map(fold, names.split()):
                for length in range(3, len(name) + 1):
                    starts[name[:length]].add(number)
    return {start: numbers.pop() for start, numbers in starts.items() if len(numbers) == 1}
