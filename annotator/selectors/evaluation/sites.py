"""How sites differ: in their labels, and in how well a model does on one that it has not seen."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from django.db.models import Aggregate, Count, Q, TextField, Value
from pydantic import TypeAdapter

from annotator.models import Job, Project, Round
from annotator.selectors import provenance
from annotator.selectors.evaluation.label_scores import unpack_array
from mlcore.evaluation import Figure
from mlcore.records import TRAIN
from mlcore.scheme import Label

RESULT_FORMAT = 1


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
class SiteScores:
    site: str
    reports: int
    micro_f1: Figure
    macro_f1: Figure


class _Joined(Aggregate):
    function = "STRING_AGG"
    output_field = TextField()

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        return self.as_sql(compiler, connection, function="GROUP_CONCAT", **context)


def distribution(round_: Round) -> Distribution:
    """The share of each site's reports that the round gave each finding and option."""
    scheme = provenance.titled_scheme(round_).classified
    # One long string a site: counting in it is several times faster than a SUBSTR for each label.
    included = round_.project.reports.included().filter(predictions__round=round_)
    joined = included.values_list("site").annotate(
        size=Count("*"), states=_Joined("predictions__states", Value(""))
    )
    sites = sorted(joined, key=lambda row: (-row[1], row[0]))
    by_site = [unpack_array(scheme, [packed]) for _, _, packed in sites]
    labels = [
        LabelShares(label, state, [float(np.mean(site[:, column] == index)) for site in by_site])
        for column, label in enumerate(scheme.labels)
        for index, state in enumerate(label.states)
        if state in label.positives
    ]
    return Distribution([(site, size) for site, size, _ in sites], labels)


def with_training_gold(project: Project) -> list[str]:
    gold = project.gold.filter(~Q(report__site=""), report__split=TRAIN, report__exclusion="")
    return sorted(gold.exclude(annotation__labels={}).values_list("report__site", flat=True).distinct())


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
