"""Finds a project's reports by their labels, history and words, whatever the words' case and accents."""

from dataclasses import asdict, dataclass, field
from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import Q, QuerySet

from annotator.models import GoldSource, Membership, Project, Report
from annotator.selectors import words
from annotator.selectors.cohorts import criteria
from annotator.selectors.cohorts.matching import Matching
from annotator.selectors.conditions import (
    AUTOMATIC,
    GOLD,
    MODEL,
    NO_GOLD,
    NOT_ASSESSED,
    RULES,
    Condition,
    Wanted,
    among,
    current_predictions,
)
from annotator.selectors.reading import backlog

REPORTS_A_PAGE = 50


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
    # Further conditions, joined by and, or and not: the JSON text that `cohorts.criteria` reads.
    criteria: str = ""

    @property
    def asks_labels(self) -> bool:
        return bool(self.label or (self.criteria and criteria.asks_labels(criteria.from_text(self.criteria))))

    def as_criteria(self) -> dict[str, Any] | None:
        """For a cohort. None: it asks about the work on the reports, which is no part of one."""
        of_work = self.source, self.reader, self.queued, self.excluded, self.batch, self.unfamiliar
        if any(of_work) or self.state == NOT_ASSESSED:
            return None
        parts = [criteria.of_condition(self.condition)] if self.condition else []
        parts += [{"words": self.words}] if words.phrases(self.words) else []
        parts += [{"column": "site", "is": self.site}] if self.site else []
        further = criteria.from_text(self.criteria) if self.criteria else {"all": []}
        return {"all": parts + further.get("all", [further])} if parts else further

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


def sites(project: Project) -> list[str]:
    # These three columns are an index, so no text is read.
    places = project.reports.values_list("exclusion", "split", "site").distinct()
    return sorted({site for _, _, site in places if site})


def find(member: Membership, query: Query) -> QuerySet[Report]:
    project = member.project
    conditions = [_by_columns(project, query), _by_source(project, query)]
    if query.asks_labels:
        conditions.append(~backlog.blind_reports(member))
    if condition := query.condition:
        conditions.append(condition.as_q(project))
    if query.criteria:
        asked = criteria.read(criteria.from_text(query.criteria), project.scheme)
        reports = project.reports.current() if query.excluded else None
        conditions.append(Matching(project, asked, reports).as_q())
    return project.reports.current().filter(*conditions, words.holding(query.words))


def page_of(member: Membership, query: Query, number: int) -> "tuple[Page[int], int]":
    """One page of primary keys, and how many more are found that must not be listed.

    Fetching them all searches once; a count and a slice would search twice.
    """
    found = set(find(member, query).values_list("pk", flat=True))
    # To list a report under a label is to tell its answer.
    unlisted = found.intersection(
        backlog.unread(member).values_list("report", flat=True) if query.asks_labels else ()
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
