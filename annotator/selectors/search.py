"""Finds a project's reports by their labels, history and words, whatever the words' case and accents."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet

from annotator.models import GoldSource, Membership, Report
from annotator.selectors import words
from annotator.selectors.cohorts import criteria
from annotator.selectors.cohorts.matching import Matching
from annotator.selectors.columns.hidden import blind_reports
from annotator.selectors.columns.reports import Columns
from annotator.selectors.conditions import (
    AUTOMATIC,
    GOLD,
    MODEL,
    NO_GOLD,
    NOT_ASSESSED,
    RULES,
    Condition,
    Wanted,
    check_scored,
)
from annotator.selectors.prevalence.archive import Archive
from annotator.selectors.reading import backlog
from mlcore.annotation import Mask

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


def sites(reports: Columns) -> list[str]:
    return sorted(reports.sites.counts().keys() - {""})


def find(member: Membership, query: Query) -> QuerySet[Report]:
    reports = Archive(member.project, with_excluded=bool(query.excluded))
    return member.project.reports.filter(reports.as_q(_found(reports, member, query)))


def page_of(member: Membership, query: Query, number: int) -> "tuple[Page[int], int]":
    """One page of primary keys, and how many more are found that must not be listed."""
    reports = Archive(member.project, with_excluded=bool(query.excluded))
    listed = found = _found(reports, member, query)
    if query.asks_labels:
        # To list a report under a label is to tell its answer.
        listed = found & ~reports.mask(backlog.unread(member), "report")
    page = Paginator(reports.report_ids[listed], REPORTS_A_PAGE).get_page(number)
    page.object_list = list(map(int, page.object_list))
    return page, int(np.count_nonzero(found)) - page.paginator.count


def _found(reports: Archive, member: Membership, query: Query) -> Mask:
    tests = [*_by_columns(reports, query), *_by_source(reports, query)]
    if query.asks_labels:
        tests.append(~blind_reports(reports, member))
    if condition := query.condition:
        tests.append(condition.met_by(reports))
    if query.criteria:
        asked = criteria.read(criteria.from_text(query.criteria), member.project.scheme)
        tests.append(Matching(member.project, asked, reports).is_member)
    return np.asarray(np.logical_and.reduce([*tests, words.holding(reports, query.words)]))


def _by_columns(reports: Columns, query: Query) -> Iterator[Mask]:
    project = reports.project
    if query.excluded == "yes":
        yield reports.is_excluded
    if query.queued:
        yield reports.mask(backlog.waiting(project), "report") == (query.queued == "yes")
    if query.unfamiliar:
        check_scored(project)
        yield reports.unfamiliarity == (query.unfamiliar == "yes")
    if query.site:
        yield reports.sites.where(query.site.__eq__)
    if query.batch:
        yield reports.imported_in([query.batch])
    if query.reader:
        yield reports.mask(project.readings.filter(reader__username=query.reader), "item__report")


def _by_source(reports: Columns, query: Query) -> Iterator[Mask]:
    if query.source in GoldSource.values:
        yield reports.mask(reports.project.gold.filter(source=query.source))
    elif query.source in (GOLD, NO_GOLD):
        yield reports.has_gold == (query.source == GOLD)
    elif query.source == AUTOMATIC or (query.source in (MODEL, RULES) and not query.label):
        check_scored(reports.project)
        yield reports.is_automatic if query.source == AUTOMATIC else reports.is_scored
