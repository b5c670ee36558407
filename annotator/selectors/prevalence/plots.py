"""Lays out a label's prevalence by group, for a page or for an SVG file that stands alone."""

import re
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from django.template.loader import render_to_string

from annotator.selectors.axes import ticks
from annotator.selectors.prevalence.archive import MONTH, NOT_GIVEN, YEAR
from annotator.selectors.prevalence.estimates import Row, Table
from mlcore.evaluation import wording

WIDTH, RIGHT, TOP = 900, 880, 62
_TIME_LEFT, _TIME_BOTTOM, _MOST_DATES = 60, 300, 10
_ROW, _LETTER, _LONGEST_NAME, _FIGURES = 28, 7.5, 32, 190
_NOT_IN_XML = re.compile("[\x00-\x1f\ufffe\uffff]")


@dataclass(frozen=True)
class Mark:
    """A point on its interval, which runs from (x1, y1) to (x2, y2)."""

    x: int
    y: int
    x1: int
    y1: int
    x2: int
    y2: int
    told: str


def draw(table: Table) -> str:
    """One question by group, or else every question, as an `svg` element. Empty if none has a figure."""
    is_time = table.by in (YEAR, MONTH)
    rows = [row for row in table.rows if not (is_time and row.group == NOT_GIVEN)]
    if not (highs := [row.share.estimate.high for row in rows if row.share.estimate]):
        return ""
    scale = ticks(0, max(*highs, 0.01))
    lacking = f" No figure for {len(rows) - len(highs)} of {len(rows)}." if len(highs) < len(rows) else ""
    context = {
        "width": WIDTH,
        "title": f"{table.asked[0].title}, by {table.by}" if table.by else "Prevalence",
        "subtitle": f"Share of {table.per}s, corrected by blind readings, with 95% intervals.{lacking}",
        **(_over_time if is_time else _side_by_side)(rows, scale),
    }
    return _NOT_IN_XML.sub(" ", render_to_string("prevalence/plot.svg", context)).strip()


def _name(row: Row) -> str:
    return row.group or row.question.title


def _told(row: Row) -> str:
    return f"{_name(row)}: {wording.share(row.share.estimate)}"


def _tick(share: float) -> str:
    return f"{share * 100:g}%"


def _period(name: str | None) -> int:
    year, _, month = str(name).partition("-")
    return int(year) * 12 + int(month) - 1 if month else int(year)


def _over_time(rows: list[Row], scale: list[float]) -> dict[str, Any]:
    first, last = _period(rows[0].group), _period(rows[-1].group)

    def x(row: Row) -> int:
        return round(
            _TIME_LEFT + (RIGHT - _TIME_LEFT) * (_period(row.group) - first + 0.5) / (last - first + 1)
        )

    def y(share: float) -> int:
        return round(_TIME_BOTTOM - (_TIME_BOTTOM - TOP) * share / scale[-1])

    marks = {
        _period(row.group): Mark(x(row), y(it.value), x(row), y(it.low), x(row), y(it.high), _told(row))
        for row in rows
        if (it := row.share.estimate)
    }
    dated = rows[:1]
    for row in rows:
        if x(row) - x(dated[-1]) >= (RIGHT - _TIME_LEFT) / (_MOST_DATES + 2):
            dated.append(row)
    # The line breaks at a period without a figure.
    runs = groupby(enumerate(marks), lambda pair: pair[1] - pair[0])
    return {
        "height": _TIME_BOTTOM + 34,
        "grid": [(_TIME_LEFT, y(it), RIGHT, y(it)) for it in scale],
        "texts": [(_TIME_LEFT - 8, y(it) + 4, "end", _tick(it)) for it in scale]
        + [(x(row), _TIME_BOTTOM + 22, "middle", row.group) for row in dated],
        "lines": [[marks[period] for _, period in run] for _, run in runs],
        "marks": list(marks.values()),
    }


def _side_by_side(rows: list[Row], scale: list[float]) -> dict[str, Any]:
    rows = [row for row in rows if row.share.estimate]
    names = [it if len(it) <= _LONGEST_NAME else f"{it[: _LONGEST_NAME - 1]}…" for it in map(_name, rows)]
    left, bottom = round(34 + _LETTER * max(map(len, names))), TOP + _ROW * len(rows)

    def x(share: float) -> int:
        return round(left + (RIGHT - _FIGURES - left) * share / scale[-1])

    texts, marks = [(x(it), bottom + 20, "middle", _tick(it)) for it in scale], []
    for y, name, row in zip(range(TOP + _ROW // 2, bottom, _ROW), names, rows, strict=True):
        if it := row.share.estimate:
            marks.append(Mark(x(it.value), y, x(it.low), y, x(it.high), y, _told(row)))
            texts += [(left - 12, y + 4, "end", name), (RIGHT, y + 4, "end", wording.share(it))]
    grid = [(x(it), TOP, x(it), bottom) for it in scale]
    return {"height": bottom + 32, "grid": grid, "texts": texts, "marks": marks}
