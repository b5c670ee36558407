"""What every invented archive shares: patients who come back, dates, ids and propagated labels."""

import datetime
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import count as count_from
from itertools import islice
from random import Random
from typing import Any

from mlcore.annotation import Finding, Span
from mlcore.records import Record
from mlcore.scheme import load_scheme, propagate

_FIRST_DAY = datetime.date(2019, 1, 1)
_DAYS = 4 * 365


@dataclass(frozen=True)
class Study:
    site: str
    date: datetime.date
    text: str
    stated: dict[str, str]
    spans: tuple[Span, ...] | None = None
    findings: tuple[Finding, ...] | None = None


# Writes all the studies of one new patient, from the date of the first.
Patient = Callable[[Random, datetime.date], Iterator[Study]]


def archive(patient: Patient, scheme_name: str, prefix: str, count: int, seed: int) -> list[Record]:
    """`count` reports in the order of their dates."""
    rng = Random(seed)
    scheme = load_scheme(scheme_name)

    @cache
    def labels(stated: frozenset[tuple[str, str]]) -> dict[str, str]:
        return propagate(scheme, scheme.defaults() | scheme.check_labels(dict(stated)))

    studies = (
        (f"{prefix}-P{seed}-{number:05}", study)
        for number in count_from(1)
        for study in patient(rng, _FIRST_DAY + datetime.timedelta(rng.randrange(_DAYS)))
    )
    in_order = sorted(islice(studies, count), key=lambda entry: entry[1].date)
    return [
        # With the seed in the ids, two archives can go into one project.
        Record(
            f"{prefix}-{seed}-{number:06}",
            study.text,
            study.site,
            patient_id,
            study.date,
            {"synthetic": True},
            dict(labels(frozenset(study.stated.items()))) if scheme.labels else None,
            spans=study.spans,
            findings=study.findings,
        )
        for number, (patient_id, study) in enumerate(in_order, 1)
    ]


def weighted(rng: Random, entries: list[dict[str, Any]]) -> dict[str, Any]:
    return rng.choices(entries, [entry["weight"] for entry in entries])[0]
