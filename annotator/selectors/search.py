"""Finds a project's reports by their labels, history and words, whatever the words' case and accents."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

from django.core.paginator import Page, Paginator
from django.db.models import Q, QuerySet
from django.db.models.functions import Substr
from django.db.models.lookups import In, IsNull

from annotator.models import GoldSource, Membership, Prediction, Project, Report, SearchText
from annotator.models.rounds import pack_states
from annotator.selectors.reading import backlog
from annotator.selectors.scheme.scheme_use import state_in
from mlcore.errors import Refusal
from mlcore.text import Range, fold

GOLD, NO_GOLD, AUTOMATIC, MODEL, RULES = "gold", "no_gold", "automatic", "model", "rules"
NOT_ASSESSED = "(not assessed)"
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
    # One of the names above, or a source of gold.
    source: str = ""
    site: str = ""
    reader: str = ""
    # "yes" or "no".
    queued: str = ""
    # "yes" or "either".
    excluded: str = ""
    batch: int | None = None


def find(member: Membership, query: Query) -> QuerySet[Report]:
    project = member.project
    conditions = [_by_columns(project, query), _by_source(project, query)]
    if query.label:
        conditions += [~backlog.blind_reports(member), _by_state(project, query)]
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
        return _among(_predictions(project).filter(automatic=True)) & ~has_gold
    if query.source in (MODEL, RULES) and not query.label:
        return _among(_predictions(project))
    return {GOLD: has_gold, NO_GOLD: ~has_gold}.get(query.source, Q())


def _by_state(project: Project, query: Query) -> Q:
    label, stated = project.scheme.by_key.get(query.label), state_in(query.label)
    if label is None:
        raise Refusal(f"The scheme no longer has the label '{query.label}'. Choose another.")
    if query.state == NOT_ASSESSED:
        return Q(pk__in=project.gold.filter(IsNull(stated, True)).values("pk"))
    states = [query.state] if query.state else list(label.assertions)
    if query.source in (AUTOMATIC, MODEL, RULES, NO_GOLD):
        return _predicted(project, label.key, states, "rule_states" if query.source == RULES else "states")
    in_gold = Q(pk__in=project.gold.filter(In(stated, states)).values("pk"))
    if query.source or not _is_scored(project, label.key):
        return in_gold
    assessed = Q(pk__in=project.gold.filter(IsNull(stated, False)).values("pk"))
    return in_gold | (_predicted(project, label.key, states, "states") & ~assessed)


def _is_scored(project: Project, key: str) -> bool:
    return project.current_round is not None and key in project.current_round.scheme.by_key


def _predicted(project: Project, key: str, states: list[str], column: str) -> Q:
    if project.current_round is None or not _is_scored(project, key):
        raise Refusal("No round has scored this label yet. Run a round, or search its gold.")
    scheme = project.current_round.scheme
    place = list(scheme.by_key).index(key)
    codes = [pack_states([index]) for index, state in enumerate(scheme.by_key[key].states) if state in states]
    return _among(_predictions(project).filter(In(Substr(column, place + 1, 1), codes)))


def _predictions(project: Project) -> QuerySet[Prediction]:
    if project.current_round is None:
        raise Refusal("A round stores the rules' and the model's labels, and none has run. Run one first.")
    return project.current_round.predictions.all()


def _among(predictions: QuerySet[Prediction]) -> Q:
    return Q(pk__in=predictions.values("report"))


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
