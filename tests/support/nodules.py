"""A small CT study: a scheme with details, a planned label and a number."""

import datetime

from mlcore.annotation import Finding
from mlcore.records import Record
from mlcore.scheme import parse_scheme

CT = parse_scheme("""
name: nodules
details:
  - {key: test, options: {ct: [CT], pet: [PET]}}
labels:
  - {key: lung}
  - {key: nodule, parent: lung, terms: [nodule], details: [side, zone, size, change]}
  - {key: effusion, terms: [effusion], details: [side]}
  - {key: follow_up, planned: true, terms: [follow-up], details: [test, interval]}
  - {key: ef, title: Ejection fraction, kind: number, unit: "%", terms: [LVEF]}
""")


def nodule(size, side="left", **more):
    return Finding("nodule", details={"side": side, "size": size, **more})


def follow_up(months):
    return Finding("follow_up", details={"test": "ct", "interval": months})


def gold(report_id, *findings, patient="", date=None, text="A nodule.", split="train", **labels):
    """A record whose labels are those of its findings."""
    stated = CT.defaults() | {it.label: it.state for it in findings} | labels
    day = date and datetime.date.fromisoformat(date)
    return Record(report_id, text, patient=patient, date=day, labels=stated, findings=findings, split=split)
