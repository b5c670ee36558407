"""Finds a project's reports by their labels, history and words, whatever the words' case and accents."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from itertools import accumulate
from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import Q, QuerySet

from annotator.models import GoldSource, Membership, Project, Report, SearchText
from annotator.selectors.conditions import (
    AUTOMATIC,
    GOLD,
    MODEL,
    NO_GOLD,
    RULES,
    Condition,
    Wanted,
    among,
    current_predictions,
)
from annotator.selectors.reading import backlog
from mlcore.text import Range, fold

REPORTS_A_PAGE = 50
_QUOTED_OR_SINGLE = re.compile(r'["“„«]([^"“”»]*)["“”»]|([^\s"“”„«»]+)')
_PIECE = re.compile(r"\w+|\s+|.")
_fold_word = lru_cache(maxsize=50_000)(fold)


@dataclass(frozen=True)
class Query:
    """An empty field asks for nothing, except that excluded reports are left out."""

    words: str = ""
    label: str = ""
    state: str = ""
    # One of the names in `conditions`, or a source of gold.
    source: str = ""
    site: str = ""
    reader: str = ""
    # "yes" or "no".
    queued: str = ""
    # "yes" or "no": to the current model.
    unfamiliar: str = ""
    # "yes" or "either".
    excluded: str = ""
    batch: int | None = None
    # What the label's findings or number must be, by `limit_name`.
    limits: dict[str, Any] = field(default_factory=dict)

    @property
    def condition(self) -> Condition | None:
        parts: dict[str, dict[str, Any]] = {}
        for name, value in self.limits.items():
            part, _, key = name.partition(".")
            parts.setdefault(key, {})[part] = value
        details = {key: Wanted(**fields) for key, fields in parts.items()}
        number = details.pop("", Wanted())
        return Condition(self.label, self.state, self.source, details, number) if self.label else None

    def parameters(self) -> dict[str, Any]:
        """As the search page's address has them."""
        return {
            name: value for name, value in asdict(self).items() if value and name != "limits"
        } | self.limits


def limit_name(part: str, detail: str = "") -> str:
    """`part` is a field of `Wanted`. Without a detail, the limit is on a number label's answer."""
    return f"{part}.{detail}" if detail else part


def find(member: Membership, query: Query) -> QuerySet[Report]:
    project = member.project
    conditions = [_by_columns(project, query), _by_source(project, query)]
    if condition := query.condition:
        conditions += [~backlog.blind_reports(member), condition.as_q(project)]
    for phrase in phrases(query.words):
        conditions.append(_holding(phrase))
    return project.reports.current().filter(*conditions)


def page_of(member: Membership, query: Query, number: int) -> "tuple[Page[int], int]":
    """One page of primary keys, and how many more are found that must not be listed.

    Fetching them all searches once; a count and a slice would search twice.
    """
    found = set(find(member, query).values_list("pk", flat=True))
    # To list a report under a label is to tell its answer.
    unlisted = found.intersection(
        backlog.unread(member).values_list("report", flat=True) if query.label else ()
    )
    return Paginator(sorted(found - unlisted), REPORTS_A_PAGE).get_page(number), len(unlisted)


def _by_columns(project: Project, query: Query) -> Q:
    included, queued = Q(exclusion=""), Q(pk__in=backlog.waiting(project).values("report"))
    condition = {"": included, "yes": ~included}.get(query.excluded, Q())
    condition &= {"yes": queued, "no": ~queued}.get(query.queued, Q())
    if query.unfamiliar:
        condition &= among(current_predictions(project).filter(unfamiliar=query.unfamiliar == "yes"))
    if query.site:
        condition &= Q(site=query.site)
    if query.batch:
        condition &= Q(batch=query.batch)
    if query.reader:
        condition &= Q(pk__in=project.readings.filter(reader__username=query.reader).values("item__report"))
    return condition


def _by_source(project: Project, query: Query) -> Q:
    has_gold = Q(pk__in=project.gold.values("pk"))
    if query.source in GoldSource.values:
        return Q(pk__in=project.gold.filter(source=query.source).values("pk"))
    if query.source == AUTOMATIC:
        return among(current_predictions(project).filter(automatic=True)) & ~has_gold
    if query.source in (MODEL, RULES) and not query.label:
        return among(current_predictions(project))
    return {GOLD: has_gold, NO_GOLD: ~has_gold}.get(query.source, Q())


def folded_text(text: str) -> str:
    words = text.split()
    return fold(" ".join(words)) if text.isascii() else " ".join(map(_fold_word, words))


def phrases(query: str) -> list[str]:
    """Single words, and the runs of words in quotes."""
    parts = _QUOTED_OR_SINGLE.findall(query)
    return [phrase for quoted, single in parts if (phrase := " ".join((quoted or single).split()))]


def _holding(phrase: str) -> Q:
    return Q(pk__in=SearchText.objects.filter(folded__contains=folded_text(phrase)).values("pk"))


def first_hit(text: str, wanted: Sequence[str]) -> Range:
    """The whole words of the text that hold the earliest of these phrases; an empty range for none."""
    pieces = _PIECE.findall(text) if wanted else []
    folded = [folded_text(piece) or " " for piece in pieces]
    whole = "".join(folded)
    hits = [(at, at + len(it)) for it in map(folded_text, wanted) if it and (at := whole.find(it)) >= 0]
    if not hits:
        return 0, 0
    (start, end), folded_ends = min(hits), list(accumulate(map(len, folded)))
    cuts = [0, *accumulate(map(len, pieces))]
    return cuts[bisect_right(folded_ends, start)], cuts[bisect_right(folded_ends, end - 1) + 1]
