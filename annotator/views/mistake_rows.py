"""Mistakes in entities and relations, as the rows of a table."""

from collections.abc import Iterable
from typing import Any

from annotator.selectors.evaluation.entity_errors import Error
from annotator.selectors.reading import backlog
from annotator.views import highlight
from annotator.views.access import ProjectRequest
from mlcore.annotation import Relation, Span
from mlcore.evaluation import Fault


def unveiled(request: ProjectRequest, errors: list[Error]) -> list[Error]:
    """Without those in reports that wait for this admin's own reading."""
    veiled = set(backlog.unread(request.member).values_list("report", flat=True))
    return [it for it in errors if it.report_id not in veiled]


def of(request: ProjectRequest, errors: Iterable[Error]) -> list[dict[str, Any]]:
    errors = list(errors)
    reports = request.project.reports.only("project", "external_id", "text").in_bulk(
        {it.report_id for it in errors}
    )
    return [
        {
            "report": report,
            "fault": it.mistake.fault,
            "sides": [_described(it, mark, report.text) for mark in (it.mistake.gold, it.mistake.found)],
            "excerpt": highlight.excerpt(report.text, it.mistake.extent),
        }
        for it in errors
        if (report := reports.get(it.report_id))
    ]


def _described(error: Error, mark: Span | Relation | None, text: str) -> tuple[str, str] | None:
    """Its words, and what is said of them."""
    if mark is None:
        return None
    if isinstance(mark, Relation):
        return f"{mark.source.words(text)} → {mark.target.words(text)}", error.scheme.relation_types[
            mark.label
        ].title
    title = error.scheme.span_types[mark.label].title
    more = {Fault.STATE: mark.state, Fault.CODE: mark.code or "no code"}.get(error.mistake.fault)
    return mark.words(text), f"{title}, {more}" if more else title
