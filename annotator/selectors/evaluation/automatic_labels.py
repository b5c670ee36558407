"""How often automatic labels are wrong, from the random few that people read."""

from dataclasses import dataclass
from itertools import compress, groupby
from operator import itemgetter
from typing import Generic, TypeVar

from annotator.models import Project, QueueItem, Reason
from annotator.models.schemes import scheme_of
from annotator.selectors import provenance
from annotator.selectors.evaluation.label_scores import open_gold
from annotator.selectors.reading import suggestions
from mlcore.annotation import Annotation, LabelEncoder
from mlcore.evaluation import Estimate, Sample, compare_findings, scorable_gold
from mlcore.scheme import Label, Scheme

E = TypeVar("E")
# The label, its automatic answer and its gold.
LabelError = tuple[Label, str, str]


@dataclass(frozen=True)
class Audited(Generic[E]):
    report_id: int
    external_id: str
    round_number: int
    errors: list[E]


@dataclass(frozen=True)
class Audit(Generic[E]):
    # Latest first.
    read: list[Audited[E]]
    waiting: int

    @property
    def wrong(self) -> list[Audited[E]]:
        return [report for report in self.read if report.errors]

    @property
    def error_rate(self) -> Estimate | None:
        """The share of automatically labelled reports with any error."""
        return Estimate.of_share(len(self.wrong), len(self.read))


def of_project(project: Project, up_to_round: int | None = None) -> Audit[LabelError]:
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
        "report__gold__annotation",
        "report__gold__version",
    )
    read, latest = [], project.version.pk
    for version_id, group in groupby(rows, itemgetter(0)):
        if not scheme_of(version_id).labels:
            continue
        _, numbers, report_ids, external_ids, texts, gold, read_under = zip(*group, strict=True)
        # A label is automatic only where model and rules agree, so the rules give it back.
        rules, scheme = suggestions.labeler(version_id), provenance.retitled(version_id, latest)
        said, encode = [rules.label(text).annotation for text in texts], LabelEncoder(scheme).encode_all
        sample = Sample(
            scheme, scorable_gold(scheme, [it.answers for it in gold]), encode(it.labels for it in said)
        )
        for row, is_wrong in enumerate(sample.errors()):
            wrong = {label.key for label in compress(sample.scheme.labels, is_wrong)}
            compared = compare_findings(scheme, gold[row], said[row], scheme_of(read_under[row]))
            inexact = {key for (_, key, _), it in compared if not it.gold == it.found == it.correct} - wrong
            errors = [
                (
                    label,
                    _answer(scheme, label, said[row], label.key in inexact),
                    _answer(scheme, label, gold[row], label.key in inexact),
                )
                for label in scheme.labels
                if label.key in wrong | inexact
            ]
            read.append(Audited(report_ids[row], external_ids[row], numbers[row], errors))
    return Audit(read, items.filter(state__in=QueueItem.WAITING).count())


def _answer(scheme: Scheme, label: Label, said: Annotation, with_findings: bool) -> str:
    if with_findings and (own := [it for it in said.findings or () if it.label == label.key]):
        return "; ".join(it.described(scheme) for it in own)
    return label.shown(said.labels[label.key]) if label.key in said.labels else ""
