"""The follow-ups that reports recommend, when each is due, and whether a later report has come."""

import json
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Container, Hashable, Iterable, Iterator, Mapping, Sequence
from datetime import date, timedelta
from functools import cache, lru_cache
from operator import attrgetter
from typing import Any, NamedTuple

from dateutil.relativedelta import relativedelta
from django.db.models import Count, IntegerField, Max, QuerySet, TextField, Value
from django.db.models.functions import Cast
from django.utils import timezone

from annotator.models import Project, Report
from annotator.selectors import conditions
from annotator.selectors.conditions import GOLD, MODEL, Condition
from annotator.storage.bulk import chunks
from annotator.storage.json_queries import Holds, Path, Picked, Within
from mlcore.scheme import INTERVAL, Label, Scheme, convert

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
# A report's primary key, and the details of a follow-up that it recommends.
_Plan = tuple[int, Mapping[str, Any]]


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


def find(project: Project, hidden: Container[int] = ()) -> list[Recommended]:
    """By gold where it has the label, and else by the model. The earliest due first.

    An archive may hold a hundred thousand, so what only a shown row needs is left to `described`.
    """
    scheme, today = project.scheme, timezone.localdate()
    if not planned(scheme):
        return []
    # Dates as text, which compare alike and spare Django's parsing.
    rows = list(project.reports.included().values_list("pk", "patient", Cast("date", TextField())))
    dated = {pk: (patient, day) for pk, patient, day in rows}
    latest: dict[str, str] = {}
    for _, patient, day in rows:
        if day and day > latest.get(patient, ""):
            latest[patient] = day
    found, unit = [], scheme.detail_types[INTERVAL].unit
    for label in planned(scheme):
        for source, plans in _recommended(project, label.key):
            for pk, details in plans:
                if pk not in dated or pk in hidden:
                    continue
                patient, day = dated[pk]
                due = day and due_date(date.fromisoformat(day), details.get(INTERVAL), unit)
                standing = OVERDUE if due and due < today else OPEN
                standing = (
                    UNKNOWN if not (patient and day) else FOLLOWED if latest[patient] > day else standing
                )
                found.append(Recommended(pk, label, details, source, due, standing))
    return sorted(found, key=lambda it: (it.due or date.max, it.report_id))


def _recommended(project: Project, key: str) -> Iterator[tuple[str, Iterable[_Plan]]]:
    """A label's follow-ups, by source."""
    yield GOLD, _plans(project.scheme, key, Condition(key).gold(project), "annotation", ("findings",))
    if (round_ := project.current_round) and conditions.is_scored(project, key):
        read = set(conditions.assessing(project, key).values_list("pk", flat=True))
        rows = round_.predictions.aggregate(Count("pk"), Max("pk"))
        state = project.version.pk, round_.pk, round_.model_id, *rows.values()
        yield MODEL, (it for it in _by_model(project, key, state) if it[0] not in read)


@lru_cache(maxsize=4)
def _by_model(project: Project, key: str, _state: Hashable) -> list[_Plan]:
    """Kept from page to page: a round's predictions come and go, but never change."""
    return list(_plans(project.scheme, key, Condition(key).predictions(project), "findings", ()))


def _plans(scheme: Scheme, key: str, rows: QuerySet[Any], column: str, path: Path) -> Iterator[_Plan]:
    """Of rows that have the label. One whose details nobody looked for counts too."""
    # A label under this one is listed by itself.
    below = [it for it in conditions.branch(scheme, key)[1:] if scheme.by_key[it].planned]
    has_below = Holds(column, [Within(("label",), below)], path) if below else Value(False)
    own = Picked(column, path, Within(("label",), [key]), "details")
    # Most follow-ups have the same details as many others.
    parse = cache(json.loads)
    for pk, stored, is_below in rows.values_list("report", own, Cast(has_below, IntegerField())):
        for details in parse(stored or "[]") or ([] if is_below else [{}]):
            yield pk, details


def described(project: Project, found: Sequence[Recommended]) -> list[FollowUp]:
    """Each with its report, and the first later one of that patient."""
    included = project.reports.included()

    def listed(column: str, values: Iterable[object]) -> Iterator[Listed]:
        for chunk in chunks(set(values)):
            yield from map(
                Listed._make, included.filter(**{f"{column}__in": chunk}).values_list(*Listed._fields)
            )

    reports = {it.pk: it for it in listed("pk", (it.report_id for it in found))}
    # One may have been withdrawn in the meantime.
    found = [it for it in found if it.report_id in reports]
    followed = (reports[it.report_id].patient for it in found if it.standing == FOLLOWED)
    by_patient = defaultdict[str, list[Listed]](list)
    for dated in sorted((it for it in listed("patient", followed) if it.date), key=attrgetter("date", "pk")):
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


@lru_cache(maxsize=20_000)
def due_date(start: date, interval: object, unit: str) -> date | None:
    """Whole months go by the calendar, and any other interval by its days."""
    months = convert(interval, unit, "months") if isinstance(interval, int | float) else None
    if months is None:
        return None
    try:
        is_whole = months == int(months)
        return start + (
            relativedelta(months=int(months)) if is_whole else timedelta(round(months * _DAYS_A_MONTH))
        )
    except (OverflowError, ValueError):
        return None


def only(found: Sequence[Recommended], shown: str) -> list[Recommended]:
    _, standings = FILTERS[shown]
    return [it for it in found if it.standing in standings]


def unanswered(project: Project) -> int:
    """How many included reports have neither gold nor a model's answer for some planned label."""
    reports, missing = project.reports.included(), Report.objects.none()
    for label in planned(project.scheme):
        lacking = reports.exclude(conditions.assessed(project, label.key))
        if conditions.is_scored(project, label.key):
            lacking = lacking.exclude(conditions.among(conditions.current_predictions(project)))
        missing |= lacking
    return missing.count()
