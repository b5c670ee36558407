"""The follow-ups that reports recommend, when each is due, and whether a later report has come."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, timedelta
from functools import lru_cache
from operator import attrgetter
from typing import Any, BinaryIO, NamedTuple

from dateutil.relativedelta import relativedelta
from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast
from django.utils import timezone
from pydantic_core import from_json

from annotator.models import Project, Report
from annotator.selectors import conditions
from annotator.selectors.conditions import GOLD, MODEL, Condition
from annotator.storage import disk
from mlcore.formats import WRITERS, ExportLayout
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
_COLUMNS = (
    "id",
    "patient",
    "date",
    "label",
    "test",
    "interval",
    "due",
    "status",
    "later_id",
    "later_date",
    "source",
)


class Listed(NamedTuple):
    """A report, without its text."""

    pk: int
    external_id: str
    patient: str
    date: date | None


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


def find(project: Project) -> list[FollowUp]:
    """In included reports, by gold where it has the label and else by the model. The earliest due first."""
    scheme, today = project.scheme, timezone.localdate()
    if not planned(scheme):
        return []
    reports = {row[0]: Listed._make(row) for row in project.reports.included().values_list(*Listed._fields)}
    by_patient = defaultdict[str, list[Listed]](list)
    for dated in sorted(
        (it for it in reports.values() if it.patient and it.date), key=attrgetter("date", "pk")
    ):
        by_patient[dated.patient].append(dated)
    found, unit = [], scheme.detail_types[INTERVAL].unit
    for label in planned(scheme):
        for pk, details, source in _recommended(project, label):
            if (report := reports.get(pk)) is None:
                continue
            due = due_date(report.date, details.get(INTERVAL), unit) if report.date else None
            later, standing = None, UNKNOWN
            if report.patient and report.date:
                theirs = by_patient[report.patient]
                at = bisect_right(theirs, report.date, key=attrgetter("date"))
                later = theirs[at] if at < len(theirs) else None
                standing = FOLLOWED if later else OVERDUE if due and due < today else OPEN
            found.append(FollowUp(report, label, details, source, due, later, standing))
    return sorted(found, key=lambda it: (it.due or date.max, it.report.pk))


def _recommended(project: Project, label: Label) -> Iterator[tuple[int, Mapping[str, Any], str]]:
    """Each follow-up's report, details and source. One whose details nobody looked for counts too."""
    condition = Condition(label.key)
    sources: list[tuple[str, QuerySet[Any], str]] = [(GOLD, condition.gold(project), "annotation")]
    if conditions.is_scored(project, label.key):
        unread = project.reports.exclude(conditions.assessed(project, label.key))
        sources.append((MODEL, condition.predictions(project).filter(report__in=unread), "findings"))
    # A label under this one is listed by itself.
    below = {it.key for it in planned(project.scheme)} & {*conditions.branch(project.scheme, label.key)[1:]}
    for source, rows, column in sources:
        # As text, since Django's own parsing would take most of the time.
        for pk, stored in rows.values_list("report", Cast(column, TextField())):
            parsed = from_json(stored or "[]")
            findings = parsed.get("findings", ()) if source == GOLD else parsed
            own = [it["details"] for it in findings if it["label"] == label.key]
            if not own and not any(it["label"] in below for it in findings):
                own = [{}]
            yield from ((pk, details, source) for details in own)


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


def only(found: Sequence[FollowUp], shown: str) -> list[FollowUp]:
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


def write(scheme: Scheme, found: Sequence[FollowUp], format: str, out: BinaryIO) -> int:
    def row(it: FollowUp) -> dict[str, Any]:
        report, later = it.report, it.later
        cells = (
            *(report.external_id, report.patient, report.date, it.label.key, it.test(scheme)),
            *(
                it.details.get(INTERVAL),
                it.due,
                it.standing,
                later and later.external_id,
                later and later.date,
            ),
            it.source,
        )
        return {
            name: cell.isoformat() if isinstance(cell, date) else None if cell == "" else cell
            for name, cell in zip(_COLUMNS, cells, strict=True)
        }

    return WRITERS[format].write(map(row, found), out, ExportLayout(scheme, _COLUMNS, scratch=disk.scratch()))
