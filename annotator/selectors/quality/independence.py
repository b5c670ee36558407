"""The readings that a reader made alone. Only these say how far readers agree."""

import uuid
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, TypeVar

from django.db.models import QuerySet

from annotator.models import Project, Reading, Seat
from annotator.storage.bulk import chunks

T = TypeVar("T")


def countable(project: Project) -> QuerySet[Reading]:
    """Whoever made them, and whether or not they are still in the team."""
    # Answered from an index, where a join would fetch every report.
    excluded = project.reports.filter(exclusion__gt="")
    return project.readings.exclude(item__report__in=excluded)


def shared(project: Project) -> QuerySet[Reading]:
    """Those of the items that had two readers or more."""
    items = Seat.objects.filter(item__project=project, number__gt=1, done=True).values("item")
    return countable(project).filter(item__in=items)


def digested(known: dict[int, T], digest: Callable[..., T], ids: list[int], *fields: str) -> list[T]:
    """Apply `digest` to these fields of each of these readings, unless `known` has the result."""
    for chunk in chunks(pk for pk in ids if pk not in known):
        for pk, *values in Reading.objects.filter(pk__in=chunk).values_list("pk", *fields):
            known[pk] = digest(*values)
    return [known[pk] for pk in ids]


@lru_cache(maxsize=16)
def memory(purpose: object, version_id: uuid.UUID) -> dict[Any, Any]:
    """What has been worked out from readings, which never change: parsing thousands would slow each page."""
    return {}


def by_item(readings: QuerySet[Reading], *columns: str) -> Iterator[tuple[int, dict[int, tuple[Any, ...]]]]:
    """Yield each item's id, oldest first, with the id and `columns` of each reader's independent reading.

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
            answers[row[2]] = (row[0], *row[3:])
            if len(answers) == count > 1:
                break
        yield item_id, answers
