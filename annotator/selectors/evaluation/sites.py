"""How sites differ: in their labels, and in how well a model does on one that it has not seen."""

from dataclasses import dataclass

import numpy as np
from django.db.models import Q
from pydantic import TypeAdapter

from annotator.models import Job, Project, Round
from annotator.selectors import provenance
from annotator.selectors.columns.reports import Columns
from mlcore.evaluation import Figure
from mlcore.records import TRAIN
from mlcore.scheme import Label

RESULT_FORMAT = 1
_NO_FIGURE = Figure(None)


@dataclass(frozen=True)
class LabelShares:
    label: Label
    state: str
    # Of each site's reports, in the order of `Distribution.sites`.
    shares: list[float]


@dataclass(frozen=True)
class Distribution:
    # Name and number of reports, largest first.
    sites: list[tuple[str, int]]
    labels: list[LabelShares]


@dataclass(frozen=True)
class MarkScores:
    """Of a site's entities, their states or its relations."""

    title: str
    reports: int
    f1: Figure


@dataclass(frozen=True)
class SiteScores:
    site: str
    # Of its labels. No reports: they were not scored.
    reports: int = 0
    micro_f1: Figure = _NO_FIGURE
    macro_f1: Figure = _NO_FIGURE
    marks: tuple[MarkScores, ...] = ()


def distribution(round_: Round) -> Distribution:
    """The share of each site's reports that the current round gave each finding and option."""
    scheme = provenance.titled_scheme(round_).classified
    reports = Columns(round_.project)
    named = reports.sites.only(reports.is_scored).named()
    sizes = np.bincount(named.codes)
    order = np.argsort(-sizes, kind="stable")
    labels = []
    for label in scheme.labels:
        said = reports.states(label.key)[reports.is_scored]
        for index, state in enumerate(label.states):
            if state in label.positives:
                counts = np.bincount(named.codes[np.flatnonzero(said == index)], minlength=len(sizes))
                labels.append(LabelShares(label, state, (counts / sizes)[order].tolist()))
    return Distribution([(named.values[at], int(sizes[at])) for at in order], labels)


def with_training_gold(project: Project) -> list[str]:
    gold = project.gold.filter(~Q(report__site=""), report__split=TRAIN, report__exclusion="")
    is_read = ~Q(annotation__labels={}) | Q(annotation__has_key="spans")
    return sorted(gold.filter(is_read).values_list("report__site", flat=True).distinct())


def active_validation(project: Project) -> Job | None:
    return project.jobs.filter(kind=Job.Kind.VALIDATION, state__in=Job.ACTIVE).first()


def validated(project: Project) -> list[tuple[SiteScores, Job]]:
    """Each site's latest scores, with the job that measured them."""
    done = project.jobs.filter(kind=Job.Kind.VALIDATION, state=Job.State.DONE, result__format=RESULT_FORMAT)
    stored = TypeAdapter(list[SiteScores])
    latest = {
        scores.site: (scores, job)
        for job in done.order_by("finished_at")
        for scores in stored.validate_python(job.result["sites"])
    }
    return [latest[site] for site in sorted(latest)]
