"""Finds words in reports whatever their case and accents, alike on SQLite and PostgreSQL."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate

from django.db.models import Q

from annotator.models import Report, SearchText
from annotator.services import bulk
from mlcore.records import Record
from mlcore.text.tokens import Range, fold

_QUOTED_OR_SINGLE = re.compile(r'["“„«]([^"“”»]*)["“”»]|([^\s"“”„«»]+)')
_PIECE = re.compile(r"\w+|\s+|.")
_fold_word = lru_cache(maxsize=50_000)(fold)


def _folded(text: str) -> str:
    words = text.split()
    return fold(" ".join(words)) if text.isascii() else " ".join(map(_fold_word, words))


def _searched(report_id: str, patient: str, text: str) -> str:
    return f"{_folded(report_id)}\n{_folded(patient)}\n{_folded(text)}"


def index(reports: Iterable[Report]) -> None:
    rows = (
        SearchText(report_id=it.pk, folded=_searched(it.external_id, it.patient, it.text)) for it in reports
    )
    SearchText.objects.bulk_create(
        rows, update_conflicts=True, unique_fields=["report"], update_fields=["folded"]
    )


def index_new(records: Mapping[int, Record]) -> None:
    """The same, quicker, for reports that have just been stored under these keys."""
    rows = ((pk, _searched(it.id, it.patient, it.text)) for pk, it in records.items())
    bulk.insert(SearchText, ["report_id", "folded"], rows)


def phrases(query: str) -> list[str]:
    """Single words, and the runs of words in quotes."""
    parts = _QUOTED_OR_SINGLE.findall(query)
    return [phrase for quoted, single in parts if (phrase := " ".join((quoted or single).split()))]


def holding(phrase: str) -> Q:
    return Q(pk__in=SearchText.objects.filter(folded__contains=_folded(phrase)).values("pk"))


def first_hit(text: str, wanted: Sequence[str]) -> Range:
    """The whole words of the text that hold the earliest of these phrases; an empty range for none."""
    pieces = _PIECE.findall(text) if wanted else []
    folded = [_folded(piece) or " " for piece in pieces]
    whole = "".join(folded)
    hits = [(at, at + len(it)) for it in map(_folded, wanted) if it and (at := whole.find(it)) >= 0]
    if not hits:
        return 0, 0
    (start, end), folded_ends = min(hits), list(accumulate(map(len, folded)))
    cuts = [0, *accumulate(map(len, pieces))]
    return cuts[bisect_right(folded_ends, start)], cuts[bisect_right(folded_ends, end - 1) + 1]
