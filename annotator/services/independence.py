"""The readings that a reader made alone. Only these say how far readers agree."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from annotator.models import Project, Reading


def countable(project: Project) -> QuerySet[Reading]:
    """Whoever made them, and whether or not they are still in the team."""
    # Answered from an index, where a join would fetch every report.
    excluded = project.reports.filter(exclusion__gt="")
    return project.readings.exclude(item__report__in=excluded)


def as_text(field: str) -> Cast:
    """A JSON column unparsed, so that the many readings with equal answers need parsing only once."""
    return Cast(field, TextField())


def by_item(readings: QuerySet[Reading], *columns: Any) -> Iterator[tuple[int, dict[int, tuple[Any, ...]]]]:
    """Yield each item's id, oldest first, with `columns` of each reader's independent reading.

    An adjudicator has seen the others' answers, and a late reading has no seat. A revision counts until
    the last reader saves: from then on, its author may know of a difference.
    """
    rows = readings.filter(kind=Reading.Kind.READING).values_list("pk", "item", "reader", *columns)
    saved = defaultdict(list)
    for row in sorted(rows):
        saved[row[1]].append(row)
    for item_id in sorted(saved):
        count = len({row[2] for row in saved[item_id]})
        answers = {}
        for row in saved[item_id]:
            answers[row[2]] = row[3:]
            if len(answers) == count > 1:
                break
        yield item_id, answers
