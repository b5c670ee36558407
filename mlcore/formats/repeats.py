"""One record for each id, however many rows give it."""

import hashlib
from dataclasses import replace

from mlcore.annotation import Annotation, Diff
from mlcore.errors import Refusal
from mlcore.formats.columns import is_name
from mlcore.formats.tally import LeftOut
from mlcore.records import TEST, Record


class Namesakes:
    """Rows without ids are one report only if nothing tells them apart. The others get ids of their own."""

    def __init__(self) -> None:
        self._first: dict[str, int] = {}

    def told_apart(self, record: Record) -> Record:
        # One patient's text of one day is one report, though an export lists it once for each billing code.
        meta = {} if record.patient and record.date else record.meta
        if not record.site and not meta:
            return record
        columns = repr((record.site, sorted(meta.items())))
        if self._first.setdefault(record.id, hash(columns)) == hash(columns):
            return record
        return replace(record, id=f"{record.id}-{hashlib.sha256(columns.encode()).hexdigest()[:12]}")


def why_left_out(first: Record, again: Record) -> LeftOut:
    """Why two rows of one id make only one report."""
    if first.edition and again.edition and (first.edition, first.text) != (again.edition, again.text):
        return LeftOut.SUPERSEDED
    return LeftOut.ALIKE if again.id_is_derived else LeftOut.REPEAT


def merged(first: Record, again: Record, first_place: str, place: str) -> Record:
    """Fill the gaps of `first` from a row with the same id, or refuse the two if they disagree.

    Of two editions of one patient's report, the newer stands.
    """
    if first == again and first.annotation == again.annotation:
        return first
    if first.is_cancelled and first.patient and again.patient not in ("", first.patient):
        return again  # withdrawn from the wrong patient, and sent for the right one
    if first.edition and again.edition and first.patient in ("", again.patient or first.patient):
        older, newer = (again, first) if again.edition < first.edition else (first, again)
        return replace(
            newer,
            site=newer.site or older.site,
            patient=newer.patient or older.patient,
            date=newer.date or older.date,
        )
    for field in ("text", "patient", "date", "site"):
        one, other = getattr(first, field), getattr(again, field)
        if one and other and one != other:
            raise conflict(first.id, field, first_place, place)
    labels = (again.labels or {}) | (first.labels or {})
    for key, state in (again.labels or {}).items():
        if labels[key] != state:
            if not first.id_is_derived:
                raise conflict(first.id, f"state of '{key}'", first_place, place)
            raise Refusal(
                f"{place}: the same report is in {first_place}, with another state of '{key}'. "
                "Make the two agree, or give each report an id of its own."
            )
    marks, other_marks = (Annotation(spans=it.spans, relations=it.relations) for it in (first, again))
    if None not in (first.spans, again.spans) and (
        first.spans != again.spans or Diff([marks, other_marks]).states
    ):
        raise conflict(first.id, "set of spans", first_place, place)
    if None not in (first.relations, again.relations) and first.relations != again.relations:
        raise conflict(first.id, "set of relations", first_place, place)
    marks = marks.completed_by(other_marks)
    if None not in (first.findings, again.findings) and first.findings != again.findings:
        raise conflict(first.id, "set of findings", first_place, place)
    return replace(
        first,
        text=first.text or again.text,
        site=first.site or again.site,
        patient=first.patient or again.patient,
        date=first.date or again.date,
        meta=again.meta | first.meta,
        labels=labels or None,
        edition=first.edition or again.edition,
        spans=marks.spans,
        relations=marks.relations,
        findings=again.findings if first.findings is None else first.findings,
        left_empty=(first.left_empty | again.left_empty).difference(labels),
        rationales={**again.rationales, **first.rationales},
        # A report that any row holds out must never be trained on.
        split=TEST if again.split == TEST else first.split,
    )


def conflict(report_id: str, difference: str, first_place: str, place: str) -> Refusal:
    shown = f"the id '{report_id}'" if is_name(report_id) else "this id"
    return Refusal(
        f"{place}: {shown} is also in {first_place}, with another {difference}. "
        "Remove one of the two, or give each report an id of its own."
    )
