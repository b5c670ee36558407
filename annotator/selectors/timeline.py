"""One patient's reports and findings over time."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from django.db.models import Exists, F, OuterRef, QuerySet

from annotator.models import Membership, Report
from annotator.selectors import finding_lines
from annotator.selectors.best_answers import Best, BestAnswers
from annotator.selectors.finding_lines import FindingLine
from annotator.selectors.reading import backlog
from mlcore.scheme import SIDE, SIZE, ZONE, Scheme


class Visit(NamedTuple):
    report: Report
    # None: its answers are hidden from this member, or it is excluded.
    best: Best | None
    # Each with the source of its label.
    findings: list[tuple[FindingLine, str]]
    # What else it says is there: the label's title, its answer and the source.
    labels: list[tuple[str, str, str]]


class Course(NamedTuple):
    """The sizes of the findings of one label, side and zone."""

    title: str
    # Each date with its sizes as people write them, and the difference from the date before.
    steps: list[tuple[date, list[str], str]]
    # No report has two such findings, so all are taken for the same one.
    is_single: bool


def reports_of_patient(report: Report) -> QuerySet[Report]:
    """Oldest first, and then those without a date."""
    theirs = report.project.reports.current().filter(patient=report.patient).select_related("gold")
    queued = Exists(backlog.waiting(report.project).filter(report=OuterRef("pk")))
    return theirs.annotate(queued=queued).order_by(F("date").asc(nulls_last=True), "pk")


def visits(member: Membership, reports: Sequence[Report]) -> list[Visit]:
    scheme = member.project.scheme
    these = Report.objects.filter(pk__in=[report.pk for report in reports])
    shown = set(these.included().exclude(backlog.veiled_reports(member)).values_list("pk", flat=True))
    best = BestAnswers(member.project).of_reports([report for report in reports if report.pk in shown])
    return [_visit(scheme, it, best[it.pk]) if it.pk in best else Visit(it, None, [], []) for it in reports]


def _visit(scheme: Scheme, report: Report, best: Best) -> Visit:
    labels, sources = best.annotation.labels, best.sources
    asserted = [it for it in scheme.tree if labels.get(it.key) in it.assertions]
    parents = {it.parent for it in asserted if it.HAS_PRESENCE}
    others = [
        *(it for it in asserted if not it.details and it.key not in parents),
        *(it for key, it in scheme.numbers.items() if key in labels),
    ]
    return Visit(
        report,
        best,
        [(finding_lines.line(scheme, it), sources[it.label]) for it in best.annotation.findings or ()],
        [(it.title, it.shown(labels[it.key]), sources[it.key]) for it in others],
    )


def courses(scheme: Scheme, seen: Sequence[Visit]) -> list[Course]:
    """Of the findings that have a size in two or more dated reports."""
    size = scheme.detail_types[SIZE]
    places = defaultdict[tuple[str, str, str], dict[Report, list[tuple[float, str]]]](dict)
    for report, best, *_ in seen:
        for it in best.annotation.findings or () if best and report.date else ():
            if isinstance(value := it.details.get(SIZE), int | float):
                side, zone = (scheme.detail_types[key].shown(it.details) for key in (SIDE, ZONE))
                places[it.label, side, zone].setdefault(report, []).append((value, size.shown(it.details)))
    found = []
    for (key, *place), by_report in places.items():
        is_single, before = all(len(sizes) == 1 for sizes in by_report.values()), None
        steps = []
        for report, sizes in by_report.items():
            change = sizes[0][0] - before if is_single and before is not None else 0
            difference = f"{'+' if change > 0 else '−'}{size.written(abs(change))}" if change else ""
            steps.append((report.date or date.min, [shown for _, shown in sizes], difference))
            before = sizes[0][0]
        if len(steps) > 1:
            found.append(
                Course(", ".join(filter(None, [scheme.by_key[key].title, *place])), steps, is_single)
            )
    return found
