"""What is derived from the reports and the predictions, for each block of reports."""

import json
from collections.abc import Iterator, Mapping, Sequence
from hashlib import blake2b
from operator import itemgetter
from typing import Any

import numpy as np
from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast
from pydantic_core import from_json, to_json

from annotator.models import Prediction, Report, Round
from annotator.selectors.evaluation.label_scores import unpack_array
from annotator.storage import stamps
from annotator.storage.blocks import Array, Contents, Derived
from annotator.storage.coded import Coded
from mlcore.annotation import MODEL, RULES
from mlcore.records import TEST

Span = tuple[int, int]
# For a report without a date. Other days count from 1970.
NO_DAY = np.iinfo(np.int32).min
# For a model that cannot tell what is unfamiliar.
CANNOT_TELL = -1


def _reports(project_id: int, span: Span) -> Contents:
    names = "pk", "batch", "evaluation_chance", "split", "exclusion", "replaced", "site", "patient"
    rows = Report.objects.filter(project=project_id, pk__range=span).order_by("pk")
    ids, batches, chances, splits, exclusions, replaced, sites, patients, dates = _columns(
        rows, *names, _as_text("date")
    )
    days, report_ids = np.array(dates, "datetime64[D]"), np.array(ids, np.int64)
    digests = b"".join([blake2b(it.encode(errors="replace"), digest_size=8).digest() for it in patients])
    numbers = (np.frombuffer(digests, np.uint64) >> 1).astype(np.int64)
    return {
        "ids": report_ids,
        "batch": Coded.of(batches),
        "chance": Coded.of(chances),
        "site": Coded.of(sites),
        "is_held_out": np.array([it == TEST for it in splits], bool),
        "is_excluded": np.fromiter(map(bool, exclusions), bool),
        "is_replaced": np.array(replaced, bool),
        "patient": np.where(np.fromiter(map(bool, patients), bool), numbers, -report_ids),
        "day": np.where(np.isnat(days), NO_DAY, days.astype(np.int64)).astype(np.int32),
    }


def _further_columns(project_id: int, span: Span) -> Contents:
    rows = Report.objects.filter(project=project_id, pk__range=span).order_by("pk")
    ids, stored = _columns(rows, "pk", _as_text("meta"))
    texts = Coded.of(stored)
    metas = [{name: _cell(it) for name, it in json.loads(text).items()} for text in texts.values]
    columns = {name: it.only(texts.codes) for name, it in _by_key("", metas)}
    return {"ids": np.array(ids, np.int64), **columns}


def _cell(value: object) -> str:
    if isinstance(value, str):
        return value.strip()
    return "" if value is None else json.dumps(value, ensure_ascii=False).removesuffix(".0")


def _predictions(round_id: int, span: Span) -> Contents:
    names = "report", "states", "rule_states", "automatic", "sure_of_entities", "unfamiliar", "new_words"
    ids, states, rule_states, automatic, sure, unfamiliar, new_words = _columns(
        _of_round(round_id, span), *names
    )
    report_ids = np.array(ids, np.int64)
    words = [it.split() if it else () for it in new_words]
    contents: dict[str, Array | Coded] = {
        "ids": report_ids,
        "is_automatic": np.array(automatic, bool),
        "is_sure_of_entities": np.array(sure, bool),
        "unfamiliar": np.array([CANNOT_TELL if it is None else it for it in unfamiliar], np.int8),
        "new_word": Coded.of(word for own in words for word in own),
        "report of new_word": np.repeat(report_ids, np.fromiter(map(len, words), np.intp)),
    }
    scheme = Round.objects.get(pk=round_id).scheme
    for voter, packed in ((MODEL, states), (RULES, rule_states)) if scheme.classified.labels else ():
        for at, said in enumerate(unpack_array(scheme, packed).T):
            contents[f"{voter} {at}"] = said.astype(np.int8) if said.max(initial=0) < 2**7 else said
    return contents


def _values(round_id: int, span: Span) -> Contents:
    ids, numbers, lists = _columns(
        _of_round(round_id, span), "report", *map(_as_text, ("numbers", "findings"))
    )
    report_ids = np.array(ids, np.int64)
    counts: list[int] = []

    # As JSON, since most findings are like many others, and objects would keep the garbage collector busy.
    def without_ranges() -> Iterator[bytes]:
        for findings in (from_json(it or "[]") for it in lists):
            counts.append(len(findings))
            yield from (to_json((it["label"], it["state"], it["details"])) for it in findings)

    findings, answers = Coded.of(without_ranges()), Coded.of(numbers)
    distinct = list(map(from_json, findings.values))
    of_findings = {
        "label": Coded.of(label for label, _, _ in distinct),
        "state": Coded.of(state for _, state, _ in distinct),
        **dict(_by_key("detail ", [details for _, _, details in distinct])),
    }
    of_reports = _by_key("number ", [from_json(it or "{}") for it in answers.values])
    return {
        "ids": report_ids,
        "report of finding": np.repeat(report_ids, np.array(counts, np.intp)),
        **{name: it.only(findings.codes) for name, it in of_findings.items()},
        **{name: it.only(answers.codes) for name, it in of_reports},
    }


def _of_round(round_id: int, span: Span) -> QuerySet[Prediction]:
    return Prediction.objects.filter(round=round_id, report__id__range=span).order_by("report_id")


def _by_key(prefix: str, rows: Sequence[Mapping[str, Any]]) -> Iterator[tuple[str, Coded]]:
    """A column for each key, with None for the rows that lack it."""
    for key in set[str]().union(*rows):
        cells = (row.get(key) for row in rows)
        yield column_name(prefix, key), Coded.of(tuple(it) if type(it) is list else it for it in cells)


def column_name(prefix: str, key: str) -> str:
    return prefix + json.dumps(key)


def _as_text(name: str) -> Cast:
    """Spares Django's parsing of each row."""
    return Cast(name, TextField())


def _columns(rows: QuerySet[Any], *fields: Any) -> list[list[Any]]:
    fetched = list(rows.values_list(*fields))
    # `zip(*rows)` would make an iterator for each row, and keep the garbage collector busy.
    return [list(map(itemgetter(place), fetched)) for place in range(len(fields))]


REPORTS = Derived("reports-1", stamps.REPORTS, _reports)
FURTHER_COLUMNS = Derived("further-columns-1", stamps.REPORTS, _further_columns)
PREDICTIONS = Derived("predictions-3", stamps.PREDICTIONS, _predictions)
# The model's findings and numbers.
VALUES = Derived("values-1", stamps.PREDICTIONS, _values)
