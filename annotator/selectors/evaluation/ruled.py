"""The rules' findings and entities in the evaluation set, which would take each web process seconds."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

import numpy as np
from pydantic_core import from_json

from annotator.models import Report, Round
from annotator.selectors.reading import suggestions
from annotator.selectors.scheme import terminologies
from annotator.storage import stamps
from annotator.storage.blocks import Contents, Derived
from annotator.storage.bulk import chunks
from mlcore.annotation import Annotation
from mlcore.classify import engine_digest
from mlcore.evaluation import Marking
from mlcore.extract import baseline_markings
from mlcore.records import TEST
from mlcore.scheme import Scheme


def annotations(round_: Round, report_ids: Iterable[int]) -> Iterator[tuple[int, Annotation]]:
    kept, others = _kept(round_, "annotations", report_ids)
    yield from ((pk, Annotation.from_json(it)) for pk, it in kept.items())
    yield from _annotations(round_, others)


def markings(round_: Round, report_ids: Iterable[int]) -> Iterator[tuple[int, Marking]]:
    scheme = terminologies.with_paths(round_.project, round_.scheme)
    kept, others = _kept(round_, _spans_name(scheme), report_ids)
    yield from ((pk, Marking.from_json(it)) for pk, it in kept.items())
    yield from _markings(round_, scheme, others)


def _kept(round_: Round, name: str, report_ids: Iterable[int]) -> tuple[dict[int, Any], list[int]]:
    """What a job has worked out, and the reports that are left."""
    block = RULED.stored(round_.pk, 0, RULED.stamps(round_.pk).get(0, 0))
    stored = dict(from_json(block["json"].tobytes()).get(name, ())) if block else {}
    wanted = list(report_ids)
    return {pk: stored[pk] for pk in wanted if pk in stored}, [pk for pk in wanted if pk not in stored]


def _spans_name(scheme: Scheme) -> str:
    """A terminology can be replaced within a version. Its path changes with its content."""
    return " ".join(["spans", *(kind.codes for kind in scheme.spans)])


def _annotations(round_: Round, report_ids: list[int]) -> Iterator[tuple[int, Annotation]]:
    for pk, text in _texts(report_ids).items():
        yield pk, suggestions.labeler(round_.version_id).label(text).annotation


def _markings(round_: Round, scheme: Scheme, report_ids: list[int]) -> Iterator[tuple[int, Marking]]:
    if texts := _texts(report_ids):
        stored = (round_.predictions.filter(report__in=chunk).marks() for chunk in chunks(report_ids))
        found = dict(chain.from_iterable(stored))
        said = [found.get(pk, Annotation()) for pk in texts]
        yield from zip(texts, baseline_markings(scheme, list(texts.values()), said), strict=True)


def _texts(report_ids: list[int]) -> dict[int, str]:
    found = (Report.objects.filter(pk__in=chunk).values_list("pk", "text") for chunk in chunks(report_ids))
    return {pk: text for rows in found for pk, text in rows}


def _work_out(round_id: int, _span: tuple[int, int]) -> Contents:
    round_, found = Round.objects.get(pk=round_id), dict[str, Any]()
    scheme = terminologies.with_paths(round_.project, round_.scheme)
    # Only those with a prediction, whose deletion outdates the file.
    held_out = round_.project.reports.filter(split=TEST).values("pk")
    report_ids = list(round_.predictions.filter(report__in=held_out).values_list("report", flat=True))
    if scheme.has_values:
        found["annotations"] = [(pk, it.as_json()) for pk, it in _annotations(round_, report_ids)]
    if scheme.spans:
        marked = _markings(round_, scheme, report_ids)
        found[_spans_name(scheme)] = [(pk, own.as_json()) for pk, own in marked]
    return {"json": np.frombuffer(json.dumps(found).encode(), np.uint8)}


RULED = Derived("ruled-2", stamps.PREDICTIONS, _work_out, is_whole=True, digest=engine_digest)
