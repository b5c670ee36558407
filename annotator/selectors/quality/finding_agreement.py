"""Agreement between readers on findings, on each of their details, and on numbers."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from django.db.models import QuerySet

from annotator.models import Project, QueueItem, Reading
from annotator.models.schemes import scheme_of
from annotator.selectors.quality import independence
from annotator.selectors.reading import consensus
from annotator.storage.bulk import chunks
from mlcore.annotation import NOT_ASSESSED, Finding, Floats, aligned
from mlcore.evaluation import Agreement, Limits, measure_agreement, measure_limits
from mlcore.scheme import Detail, Quantity, Scheme

# A label's key and a detail's. Without a detail: the label's number, or whether a finding was found.
Question = tuple[str, str | None]
# One finding or number, by each reader who was asked: a number or an option's place. NaN: not given.
Case = dict[str, float]


@dataclass(frozen=True)
class Found:
    """How many findings anybody had, and how many of them everybody had."""

    by_any: int
    by_all: int


@dataclass(frozen=True)
class Measured:
    limits: Limits
    unit: str
    # Whose value is taken from whose, where the same two read them all.
    pair: Sequence[str]
    # The cases to which some gave a number and others none.
    one_sided: int


@dataclass(frozen=True)
class Row:
    title: str
    is_detail: bool = False
    # One of the three.
    found: Found | None = None
    options: Agreement | None = None
    number: Measured | None = None


@dataclass(frozen=True)
class Table:
    blind: bool
    reports: int
    rows: list[Row]


def compare(project: Project, items: QuerySet[QueueItem] | None = None) -> list[Table]:
    """Blind and pre-filled readings apart, of all items or of these."""
    scheme = project.scheme
    if not (scheme.detailed or scheme.numbers):
        return []
    readings = independence.shared(project)
    if items is not None:
        readings = readings.filter(item__in=items)
    read = [
        list(it.values()) for _, it in independence.by_item(readings, "item__report", "blind") if len(it) > 1
    ]
    known = _cases_by_item(project, [tuple(pk for pk, _, _ in item) for item in read])
    cases = {blind: defaultdict[Question, list[Case]](list) for blind in (True, False)}
    reports, counted = {blind: set[int]() for blind in cases}, set[tuple[int, Question]]()
    for item in read:
        ids, (report, *_), (blind, *_) = zip(*item, strict=True)
        for question, own in known[ids].items():
            # A report counts once for a question: the first time that two readers were asked it.
            if (report, question) not in counted:
                counted.add((report, question))
                reports[blind].add(report)
                cases[blind][question] += own
    return [
        Table(blind, len(reports[blind]), [*_rows(scheme, it)])
        for blind, it in cases.items()
        if any(it.values())
    ]


def _cases_by_item(project: Project, items: list[tuple[int, ...]]) -> dict[Any, dict[Question, list[Case]]]:
    """By the ids of each item's readings."""
    known, scheme = independence.memory(_cases, project.version.pk), project.scheme
    rows = Reading.objects.select_related("reader", "item").defer("suggested", "stated")
    for chunk in chunks([ids for ids in items if ids not in known], 200):
        read = rows.in_bulk([pk for ids in chunk for pk in ids])
        known |= {ids: dict(_cases(scheme, [read[pk] for pk in ids])) for ids in chunk}
    return known


def _cases(scheme: Scheme, readings: Sequence[Reading]) -> Iterator[tuple[Question, list[Case]]]:
    names, only = [it.reader.username for it in readings], readings[0].item.only_labels
    diff, seen = consensus.diff(readings), [scheme_of(it.version_id) for it in readings]
    for key in scheme.numbers.keys() & diff.label_keys & {*(only or scheme.numbers)}:
        label = scheme.numbers[key]
        if all(_unit(it.numbers.get(key)) == _unit(label) for it in seen):
            given = (float(it.annotation.labels.get(key, math.nan)) for it in readings)
            yield (key, None), [dict(zip(names, given, strict=True))]
    for key in scheme.detailed.keys() & diff.details:
        if not all(key in it.annotation.labels for it in readings):
            continue
        things = aligned(
            [[each for each in it.annotation.findings or () if each.label == key] for it in readings]
        )
        yield (key, None), [dict(zip(names, map(bool, versions), strict=True)) for versions in things]
        for detail in (scheme.detail_types[it] for it in diff.details[key] & {*scheme.detailed[key].details}):
            if all(it.detail_types[detail.key].unit == detail.unit for it in seen):
                yield (key, detail.key), [_case(detail, names, versions) for versions in things]


def _unit(label: object) -> str | None:
    return label.unit if isinstance(label, Quantity) else None


def _case(detail: Detail, names: Sequence[str], versions: Sequence[Finding | None]) -> Case:
    case, options = {}, list(detail.options)
    for name, finding in zip(names, versions, strict=True):
        if finding and finding.was_asked(detail.key):
            value = finding.details.get(detail.key, math.nan)
            if value in options:
                case[name] = float(options.index(str(value)))
            elif isinstance(value, int | float):
                case[name] = value
    return case


def _rows(scheme: Scheme, cases: Mapping[Question, list[Case]]) -> Iterator[Row]:
    for label in scheme.tree:
        own = cases.get((label.key, None), [])
        if label.key in scheme.numbers and (measured := _measured(own, _unit(label) or "")):
            yield Row(label.title, number=measured)
        elif label.details and own:
            yield Row(label.title, found=Found(len(own), sum(all(it.values()) for it in own)))
            for detail in (scheme.detail_types[key] for key in label.details):
                shared = [it for it in cases.get((label.key, detail.key), []) if len(it) > 1]
                if all(math.isnan(value) for case in shared for value in case.values()):
                    continue
                if not detail.is_number:
                    yield Row(detail.title, True, options=_on_options(shared, len(detail.options)))
                elif measured := _measured(shared, detail.unit):
                    yield Row(detail.title, True, number=measured)


def _as_array(cases: Sequence[Case], not_asked: float) -> tuple[list[str], Floats]:
    names = sorted({name for case in cases for name in case})
    return names, np.array([[case.get(name, not_asked) for name in names] for case in cases], float)


def _on_options(cases: Sequence[Case], options: int) -> Agreement:
    """That the report does not give the detail is an answer like the others."""
    _, places = _as_array(cases, NOT_ASSESSED)
    return measure_agreement(np.nan_to_num(places, nan=options).astype(np.int16))


def _measured(cases: Sequence[Case], unit: str) -> Measured | None:
    """None if nobody gave a number."""
    numbers = [{name: it for name, it in case.items() if not math.isnan(it)} for case in cases]
    if not any(numbers):
        return None
    one_sided = sum(0 < len(given) < len(case) for given, case in zip(numbers, cases, strict=True))
    names, values = _as_array([it for it in numbers if len(it) > 1], math.nan)
    return Measured(measure_limits(values), unit, names, one_sided)
