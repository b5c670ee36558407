"""How often automatic labels are wrong, from the random few that people read."""

from dataclasses import dataclass

import numpy as np

from annotator.models import Project, QueueItem, Reason
from annotator.selectors.evaluation import titles
from annotator.selectors.evaluation.scores import open_gold
from annotator.selectors.reading import suggestions
from mlcore.evaluation import Estimate, Sample, share
from mlcore.scheme import Label


@dataclass(frozen=True)
class Audited:
    report_id: int
    external_id: str
    round_number: int
    # The label, its automatic state and its gold.
    errors: list[tuple[Label, str, str]]


@dataclass(frozen=True)
class Audit:
    # Latest first.
    read: list[Audited]
    waiting: int

    @property
    def wrong(self) -> list[Audited]:
        return [report for report in self.read if report.errors]

    @property
    def error_rate(self) -> Estimate | None:
        """The share of automatically labelled reports with a wrong label."""
        return share(len(self.wrong), len(self.read))


def of_project(project: Project, up_to_round: int | None = None) -> Audit:
    items = project.items.filter(reason=Reason.AUDIT, report__exclusion="")
    if up_to_round is not None:
        items = items.filter(round__number__lte=up_to_round)
    answered = items.filter(
        state__in=QueueItem.ANSWERED,
        report__in=open_gold(project).exclude(annotation__labels={}).values("pk"),
    ).order_by("-pk")
    rows = answered.values_list(
        "round__version",
        "round__number",
        "report",
        "report__external_id",
        "report__text",
        "report__gold__annotation__labels",
    )
    read, latest = [], project.version.pk
    for version_id, number, report_id, external_id, text, gold in rows:
        # A label is automatic only where model and rules agree, so the rules give it back.
        rules = suggestions.labeler(version_id)
        automatic, labels = rules.label(text).labels, titles.retitled(version_id, latest).labels
        wrong = [labels[at] for at in np.flatnonzero(Sample.of(rules.scheme, [gold], [automatic]).errors())]
        errors = [(label, automatic.get(label.key, ""), gold[label.key]) for label in wrong]
        read.append(Audited(report_id, external_id, number, errors))
    return Audit(read, items.filter(state__in=QueueItem.WAITING).count())
