"""What gold, suggestions and readings say about one report's entities."""

from collections.abc import Sequence
from typing import Any

from annotator.models import Project, Report
from annotator.selectors.archive.report_answers import Revision
from annotator.selectors.reading import codes, entity_suggestions
from annotator.selectors.reading.entity_sheets import Shown
from annotator.views import entity_display
from annotator.views.entity_display import Line
from mlcore.annotation import Entity, spans_from_json


def side_by_side(project: Project, report: Report) -> dict[str, Any]:
    """The text shows the gold where there is some, else the suggestions. The table has both."""
    scheme = project.scheme
    gold = spans_from_json(report.gold.spans) if hasattr(report, "gold") else None
    found = entity_suggestions.for_report(project.current_round_id, project.version, report)
    suggested = {entity.span: entity for entity in found}
    spans = sorted({*(gold or ()), *suggested})
    titles = codes.titles(project, scheme, spans)
    drawn = (
        [Shown(entity, suggested=True) for entity in found]
        if gold is None
        else [Shown(Entity(span)) for span in gold if span.label in scheme.span_types]
    )
    return entity_display.for_script(project, scheme, drawn) | {
        "has_gold_entities": gold is not None,
        "entity_rows": [
            (line, titles.get(span), span in (gold or ()), suggested.get(span))
            for span, line in zip(spans, entity_display.lines(scheme, report.text, spans), strict=True)
        ],
    }


def changes(report: Report, revisions: Sequence[Revision]) -> list[tuple[list[Line], list[Line]]]:
    """For each revision, the entities that it added and removed. A first reading adds all of its own."""
    result = []
    for revision, earlier in zip(revisions, [None, *revisions], strict=False):
        reading = revision.reading
        now = set(spans_from_json(reading.spans) or ())
        before = (
            set(spans_from_json(earlier.reading.spans) or ()) if earlier and reading.revision > 1 else set()
        )
        added, removed = (
            entity_display.lines(reading.version.scheme, report.text, spans)
            for spans in (now - before, before - now)
        )
        result.append((added, removed))
    return result
