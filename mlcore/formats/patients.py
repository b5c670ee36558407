"""A patient's reports summed up in one record."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

from mlcore.scheme import ABSENT, PRESENT, UNCERTAIN, UNMENTIONED, Label

KEYS = ("patient", "reports", "first_date", "last_date", "labels", "codes")
_STRONGEST_FIRST = (PRESENT, UNCERTAIN, ABSENT, UNMENTIONED)


def by_patient(objects: Iterable[dict[str, Any]], labels: Sequence[Label]) -> Iterator[dict[str, Any]]:
    """`objects` must have each patient's reports together."""
    for patient, group in groupby(objects, lambda fields: fields["patient"]):
        reports = list(group)
        summary = {"patient": patient, "reports": len(reports)}
        if dates := [report["date"] for report in reports if "date" in report]:
            summary |= {"first_date": min(dates), "last_date": max(dates)}
        states = {it.key: _state(it, {report["labels"].get(it.key) for report in reports}) for it in labels}
        summary["labels"] = {key: state for key, state in states.items() if state}
        if any("codes" in report for report in reports):
            codes = {entry["code"] for report in reports for entry in report.get("codes", [])}
            summary["codes"] = [{"code": code} for code in sorted(codes)]
        yield summary


def _state(label: Label, states: set[str | None]) -> str | None:
    if label.options:
        return "; ".join(option for option in label.options if option in states)
    return next((state for state in _STRONGEST_FIRST if state in states), None)
