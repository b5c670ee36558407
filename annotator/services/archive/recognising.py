"""Finds the stored reports that a file holds again under other ids, or under none."""

from collections import defaultdict
from collections.abc import Container, Iterator
from itertools import count, islice
from typing import Any, NamedTuple

from annotator.models import Project
from annotator.models.reports import text_hash
from mlcore.formats import Spool
from mlcore.records import Record

_COLUMNS = ("site", "patient", "date")
_SAMPLED = 500
_NEARLY_ALL = 0.9


class _Copy(NamedTuple):
    """One of the rows, or of the stored reports, that share a text."""

    id: str
    # Those that are filled. The keys of `meta` start with a dot.
    columns: dict[str, str]

    @classmethod
    def of(cls, report_id: str, site: str, patient: str, date: Any, meta: dict[str, Any]) -> "_Copy":
        columns = dict(zip(_COLUMNS, (site, patient, date), strict=True))
        columns |= {f".{key}": value for key, value in meta.items()}
        return cls(report_id, {key: str(value) for key, value in columns.items() if value})


def give_stored_ids(project: Project, records: Spool, *, corrections: bool) -> int:
    """Rows without ids take those of the stored reports that they repeat. Returns how many did."""
    rows = defaultdict(list)
    for it in (record for record in records if record.id_is_derived):
        rows[text_hash(it.text)].append(_Copy.of(it.id, it.site, it.patient, it.date, it.meta))
    if not rows:
        return 0
    stored: dict[str, dict[str, _Copy]] = defaultdict(dict)
    reports = project.reports.order_by("pk").values_list("text_hash", "external_id", *_COLUMNS, "meta")
    for digest, *columns in reports.iterator():
        if digest in rows and ((placed := records.get(columns[0])) is None or placed[1].id_is_derived):
            stored[digest][columns[0]] = _Copy.of(*columns)
    new_ids, recognised = dict[str, str](), 0
    for digest, copies in stored.items():
        pairs = _paired(rows[digest], copies, corrections)
        recognised += sum(row_id != stored_id for row_id, stored_id in pairs.items())
        # A new row whose derived id is another report's, such as the same template at a second site.
        taken = {*copies, *(row.id for row in rows[digest])}
        pairs |= {
            it.id: _unused(it.id, taken) for it in rows[digest] if it.id in copies and it.id not in pairs
        }
        new_ids |= {old: new for old, new in pairs.items() if old != new}
    if new_ids:
        records.rename(new_ids)
    return recognised


def _paired(rows: list[_Copy], stored: dict[str, _Copy], corrections: bool) -> dict[str, str]:
    """For rows of one text, the stored report that each one repeats. No two get the same."""
    pairs: dict[str, str] = {}
    free = dict(stored)

    def pair(candidates: Iterator[str], row: _Copy) -> None:
        if row.id not in pairs and (found := next((it for it in candidates if it in free), None)):
            pairs[row.id] = free.pop(found).id

    for row in rows:
        # The id column may be there, under a header that is not known.
        named = (value for key, value in row.columns.items() if key not in _COLUMNS and value in stored)
        pair((it for it in named if not _differ(row, stored[it], _COLUMNS)), row)
        if row.id in stored and not _differ(row, stored[row.id], row.columns):
            pair(iter([row.id]), row)
    compared = {*_COLUMNS, *(key for report in stored.values() for key in report.columns)}
    indexes: dict[tuple[str, ...], dict[tuple[str | None, ...], list[str]]] = {}
    for row in sorted((it for it in rows if it.id not in pairs), key=lambda it: -len(it.columns)):
        is_one_exam = len(rows) == len(stored) == 1 or {"patient", "date"} <= row.columns.keys()
        keys = tuple(key for key in row.columns if key in (_COLUMNS if is_one_exam else compared))
        if keys not in indexes:
            indexes[keys] = defaultdict(list)
            for report in reversed(free.values()):
                indexes[keys][tuple(map(report.columns.get, keys))].append(report.id)
        alike = indexes[keys][tuple(map(row.columns.get, keys))]
        pair((alike.pop() for _ in range(len(alike))), row)
    for row in rows:
        if row.id in stored and (corrections or not _differ(row, stored[row.id], _COLUMNS)):
            pair(iter([row.id]), row)
    return pairs


def _differ(one: _Copy, other: _Copy, keys: Container[str]) -> bool:
    return any(key in keys and other.columns.get(key, value) != value for key, value in one.columns.items())


def _unused(report_id: str, taken: Container[str]) -> str:
    return next(name for number in count(2) if (name := f"{report_id}-{number}") not in taken)


def seems_doubled(project: Project, records: Spool) -> bool:
    """Whether nearly all of the first new reports are stored already, under other ids."""
    sample = {it.id: it for it in islice(records, _SAMPLED) if it.text}
    for known in project.reports.filter(external_id__in=sample).values_list("external_id", flat=True):
        sample.pop(known, None)
    by_text: dict[str, list[Record]] = defaultdict(list)
    for record in sample.values():
        by_text[text_hash(record.text)].append(record)
    if len(by_text) < 2:
        return False
    found = set()
    copies = project.reports.filter(text_hash__in=by_text).values_list("text_hash", "patient", "date")
    for digest, patient, date in copies.distinct():
        found |= {
            it.id
            for it in by_text[digest]
            if (it.patient or patient) == (patient or it.patient) and (it.date or date) == (date or it.date)
        }
    return len(found) >= _NEARLY_ALL * len(sample)
