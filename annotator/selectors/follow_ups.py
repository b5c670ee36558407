"""The follow-ups that reports recommend, when each is due, and whether a later report has come."""

import json
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cache
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from django.db.models import IntegerField, QuerySet, Value
from django.db.models.functions import Cast
from django.utils import timezone

from annotator.models import Project, Report
from annotator.selectors import conditions
from annotator.selectors.columns.reports import Columns, coded_or_none, joined
from annotator.selectors.columns.tables import NO_DAY, column_name
from annotator.selectors.conditions import GOLD, MODEL, Condition
from annotator.storage.bulk import chunks
from annotator.storage.coded import Coded
from annotator.storage.json_queries import Holds, Picked, Within
from mlcore.annotation import Mask, Rows
from mlcore.scheme import AXES, INTERVAL, SIZE, Label, Scheme, convert

OVERDUE, OPEN, FOLLOWED, UNKNOWN = "overdue", "open", "followed", "unknown"
# What can be asked for: its title, and the standings that it lists.
FILTERS = {
    "": ("All", (OVERDUE, OPEN, FOLLOWED, UNKNOWN)),
    OPEN: ("Open", (OVERDUE, OPEN)),
    OVERDUE: ("Overdue", (OVERDUE,)),
    FOLLOWED: ("With a later report", (FOLLOWED,)),
    UNKNOWN: ("No patient or date", (UNKNOWN,)),
}
_DAYS_A_MONTH = 365.25 / 12
_STANDINGS = FILTERS[""][1]
_FIRST_DAY = date(1970, 1, 1)
_LAST_DAY = (date.max - _FIRST_DAY).days
# Later than any date, so that such follow-ups come last.
_NOT_DUE = _LAST_DAY + 1


class Listed(NamedTuple):
    """A report, without its text."""

    pk: int
    external_id: str
    patient: str
    date: date | None


class Recommended(NamedTuple):
    report_id: int
    label: Label
    details: Mapping[str, Any]
    source: str
    due: date | None
    standing: str


class FollowUp(NamedTuple):
    report: Listed
    label: Label
    details: Mapping[str, Any]
    source: str
    due: date | None
    # The patient's first report on a later day, whatever its kind.
    later: Listed | None
    standing: str

    @property
    def days_late(self) -> int:
        """By how much the later report missed the due date."""
        return max((self.later.date - self.due).days, 0) if self.later and self.later.date and self.due else 0

    def test(self, scheme: Scheme) -> str:
        """Its details other than the interval."""
        shown = (
            scheme.detail_types[key].shown(self.details) for key in self.label.details if key != INTERVAL
        )
        return ", ".join(filter(None, shown))


def planned(scheme: Scheme) -> list[Label]:
    return [label for label in scheme.tree if label.planned]


class _Plans(NamedTuple):
    """The follow-ups of one label from one source."""

    label: Label
    source: str
    report_ids: Rows
    intervals: Coded
    # From a place among them.
    details: Callable[[int], Mapping[str, Any]]


@dataclass(frozen=True)
class Found(Sequence[Recommended]):
    """An archive may hold hundreds of thousands, so a `Recommended` is made only when it is asked for."""

    plans: list[_Plans]
    # For each follow-up of the plans in turn: its due day, and its place in `_STANDINGS`.
    due: Rows
    standings: Rows
    # The places of those that are listed.
    order: Rows

    def __len__(self) -> int:
        return len(self.order)

    def __getitem__(self, at: Any) -> Any:
        if isinstance(at, slice):
            return replace(self, order=self.order[at])
        place = int(self.order[at])
        day, standing = int(self.due[place]), _STANDINGS[self.standings[place]]
        for it in self.plans:
            if place < len(it.report_ids):
                break
            place -= len(it.report_ids)
        due = None if day == _NOT_DUE else _FIRST_DAY + timedelta(day)
        return Recommended(int(it.report_ids[place]), it.label, it.details(place), it.source, due, standing)

    def counts(self) -> dict[str, int]:
        """For each of the `FILTERS`."""
        counts = np.bincount(self.standings[self.order], minlength=len(_STANDINGS))
        return {key: int(counts[_listed_by(key)].sum()) for key in FILTERS}

    def only(self, shown: str) -> "Found":
        return (
            replace(self, order=self.order[_listed_by(shown)[self.standings][self.order]]) if shown else self
        )


def _listed_by(shown: str) -> Mask:
    return np.array([it in FILTERS[shown][1] for it in _STANDINGS])


def find(reports: Columns, hidden: Mask | None = None) -> Found:
    """By gold where it has the label, and else by the model. The earliest due first."""
    scheme = reports.project.scheme
    plans = [it for label in planned(scheme) for it in _recommended(reports, label)]
    if not (plans and len(reports)):
        return Found([], *np.empty((3, 0), np.intp))
    rows = reports.rows_of(np.concatenate([it.report_ids for it in plans])).astype(np.intp)
    intervals, today = Coded.joined([it.intervals for it in plans]), (timezone.localdate() - _FIRST_DAY).days
    due = _due(reports.dates.only(rows), intervals, scheme.detail_types[INTERVAL].unit)
    standings = np.full(len(rows), _STANDINGS.index(OPEN), np.intp)
    standings[due.where(today.__gt__)] = _STANDINGS.index(OVERDUE)
    standings[reports.has_later[rows]] = _STANDINGS.index(FOLLOWED)
    standings[((reports.days == NO_DAY) | (reports.patients < 0))[rows]] = _STANDINGS.index(UNKNOWN)
    order = np.flatnonzero((rows >= 0) if hidden is None else (rows >= 0) & ~hidden[rows])
    for key in rows, due.codes.astype(np.min_scalar_type(len(due.values))):
        order = order[np.argsort(key[order], kind="stable")]
    return Found(plans, np.array(due.values, np.intp)[due.codes], standings, order)


def _due(dates: Coded, intervals: Coded, unit: str) -> Coded:
    """The due days, worked out once for each pair of date and interval. Its values are in order."""
    distinct = Coded.of(intervals.values)
    width = max(len(distinct.values), 1)
    pairs = Coded.of_numbers(dates.codes * width + distinct.codes[intervals.codes])
    day, interval = np.divmod(np.array(pairs.values, np.intp), width)
    days = np.maximum(np.array(dates.values, "datetime64[D]").astype(np.int64), NO_DAY)
    return Coded.of_numbers(due_days(days[day], Coded(distinct.values, interval), unit)).only(pairs.codes)


def _recommended(reports: Columns, label: Label) -> Iterator[_Plans]:
    """A report that has the label counts even if nobody looked for its details."""
    project, scheme = reports.project, reports.project.scheme
    # A label under this one is listed by itself.
    below = [it for it in conditions.branch(scheme, label.key)[1:] if scheme.by_key[it].planned]
    yield _in_gold(project, label, below)
    if conditions.is_scored(project, label.key):
        yield _by_model(reports, label, below)


def _in_gold(project: Project, label: Label, below: list[str]) -> _Plans:
    has_below = Holds("annotation", [Within(("label",), below)], ("findings",)) if below else Value(False)
    own = Picked("annotation", ("findings",), Within(("label",), [label.key]), "details")
    rows = Condition(label.key).gold(project).values_list("report", own, Cast(has_below, IntegerField()))
    # Most follow-ups have the same details as many others.
    parse = cache(json.loads)
    plans = [
        (pk, details)
        for pk, stored, is_below in rows
        for details in parse(stored or "[]") or ([] if is_below else [{}])
    ]
    report_ids, intervals = np.array([pk for pk, _ in plans], np.int64), (it.get(INTERVAL) for _, it in plans)
    return _Plans(label, GOLD, report_ids, Coded.of(intervals), lambda at: plans[at][1])


def _by_model(reports: Columns, label: Label, below: list[str]) -> _Plans:
    blocks = reports.value_blocks
    has_it = Condition(label.key).predicted(reports) & ~conditions.assessed(reports, label.key)
    of_finding, labels = (
        joined(blocks, "report of finding"),
        Coded.joined([it.coded("label") for it in blocks]),
    )
    own = np.flatnonzero(labels.where(label.key.__eq__))
    own = own[np.r_[has_it, False][reports.rows_of(of_finding[own])]]
    has_finding = reports.mask(of_finding[labels.where([label.key, *below].__contains__)])
    report_ids = np.r_[of_finding[own], reports.report_ids[has_it & ~has_finding]]

    intervals = coded_or_none(blocks, column_name("detail ", INTERVAL), "report of finding").only(own)
    without = Coded([None], np.zeros(len(report_ids) - len(own), np.intp))
    starts = np.cumsum([0, *(len(it["label"]) for it in blocks)])

    @cache
    def columns(block: int) -> dict[str, Coded]:
        names = {key: column_name("detail ", key) for key in keys}
        return {key: blocks[block].coded(it) for key, it in names.items() if it in blocks[block].coded_names}

    def details(at: int) -> dict[str, Any]:
        if at >= len(own):
            return {}
        block = int(np.searchsorted(starts, own[at], side="right")) - 1
        cells = {key: it[own[at] - starts[block]] for key, it in columns(block).items()}
        return {key: it for key, it in cells.items() if it is not None}

    keys = {*label.details, INTERVAL, *([AXES] if SIZE in label.details else [])}
    return _Plans(label, MODEL, report_ids, Coded.joined([intervals, without]), details)


def described(project: Project, found: Sequence[Recommended]) -> list[FollowUp]:
    """Each with its report, and the first later one of that patient."""
    found = list(found)

    def listed(among: QuerySet[Report], column: str, values: Iterable[object]) -> Iterator[Listed]:
        for chunk in chunks(set(values)):
            yield from map(
                Listed._make, among.filter(**{f"{column}__in": chunk}).values_list(*Listed._fields)
            )

    reports = {it.pk: it for it in listed(Report.objects.all(), "pk", (it.report_id for it in found))}
    # One may have been withdrawn in the meantime.
    found = [it for it in found if it.report_id in reports]
    followed = (reports[it.report_id].patient for it in found if it.standing == FOLLOWED)
    by_patient = defaultdict[str, list[Listed]](list)
    for dated in sorted(
        (it for it in listed(project.reports.included(), "patient", followed) if it.date),
        key=attrgetter("date", "pk"),
    ):
        by_patient[dated.patient].append(dated)

    def later(report: Listed) -> Listed | None:
        if report.date is None:
            return None
        theirs = by_patient[report.patient]
        at = bisect_right(theirs, report.date, key=attrgetter("date"))
        return theirs[at] if at < len(theirs) else None

    return [
        FollowUp(report, it.label, it.details, it.source, it.due, later(report), it.standing)
        for it in found
        for report in [reports[it.report_id]]
    ]


def due_days(days: Rows, intervals: Coded, unit: str) -> Rows:
    """Whole months go by the calendar, and any other interval by its days. All days count from 1970."""
    in_months = cache(lambda it: convert(it, unit, "months") if isinstance(it, int | float) else None)
    months = np.array([in_months(it) for it in intervals.values], float)[intervals.codes]
    # No date reaches further, and NaN stands for no interval.
    is_known = (days != NO_DAY) & (np.abs(months) < date.max.year * 12)
    start, months = np.where(is_known, days, 0).astype("datetime64[D]"), np.where(is_known, months, 0)
    month = start.astype("datetime64[M]")
    then = month + months.astype(np.int64)
    by_calendar = np.minimum(then + (start - month), (then + 1).astype("datetime64[D]") - 1)
    by_days = start + np.round(months * _DAYS_A_MONTH).astype(np.int64)
    due = np.where(months % 1 == 0, by_calendar, by_days).astype(np.int64)
    return np.where(is_known & (due <= _LAST_DAY) & (due >= (date.min - _FIRST_DAY).days), due, _NOT_DUE)


def unanswered(reports: Columns) -> int:
    """How many reports have neither gold nor a model's answer for some planned label."""
    missing = np.zeros(len(reports), bool)
    for label in planned(reports.project.scheme):
        by_model = reports.is_scored & conditions.is_scored(reports.project, label.key)
        missing |= ~(conditions.assessed(reports, label.key) | by_model)
    return int(np.count_nonzero(missing))
