"""A patient's reports summed up in one record."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

from mlcore.scheme import Label

PATIENT_KEYS = ("patient", "reports", "first_date", "last_date", "labels", "codes")


def by_patient(objects: Iterable[dict[str, Any]], labels: Sequence[Label]) -> Iterator[dict[str, Any]]:
    """`objects` must have each patient's reports together."""
    for patient, group in groupby(objects, lambda fields: fields["patient"]):
        reports = list(group)
        summary = {"patient": patient, "reports": len(reports)}
        if dates := [report["date"] for report in reports if "date" in report]:
            summary |= {"first_date": min(dates), "last_date": max(dates)}
        states = ((it, it.sum_up(_answers(reports, it.key))) for it in labels)
        summary["labels"] = {label.key: label.exported(state) for label, state in states if state}
        if any("codes" in report for report in reports):
            codes = {entry["code"] for report in reports for entry in report.get("codes", [])}
            summary["codes"] = [{"code": code} for code in sorted(codes)]
        yield summary


def _answers(reports: list[dict[str, Any]], key: str) -> set[str]:
    return {str(report["labels"][key]) for report in reports if key in report["labels"]}
