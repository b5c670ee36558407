"""A report's best answer: for each label its gold, else the current model's answer, else the rules'."""

import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from django.db.models import FilteredRelation, Q, QuerySet

from annotator.models import Prediction, Project, Report
from annotator.models.rounds import by_voter, unpack_annotation
from annotator.models.schemes import scheme_of
from annotator.selectors.reading import suggestions
from mlcore.annotation import MODEL, RULES, Annotation, Finding, carried_over, sorted_findings, under
from mlcore.scheme import Label, Scheme, propagate

GOLD = "gold"


class Predicted(NamedTuple):
    """A prediction's columns, as they are stored."""

    votes: dict[str, str]
    report: int
    probabilities: bytes
    entities: list[dict[str, Any]] | None
    relations: list[dict[str, Any]] | None
    numbers: dict[str, float] | None
    findings: list[dict[str, Any]] | None
    unfamiliar: bool | None
    sure_of_entities: bool | None

    def annotation(self, scheme: Scheme) -> Annotation:
        """The model's, given its round's scheme."""
        return unpack_annotation(scheme, self.votes[MODEL], self.numbers, self.findings)


def predicted(project: Project, report_ids: Iterable[int]) -> dict[int, Predicted]:
    rows = Prediction.objects.filter(round=project.current_round_id, report__in=report_ids)
    return {row.report: row for row in map(Predicted._make, rows.votes(*Predicted._fields[1:]))}


def with_predicted(
    project: Project, reports: QuerySet[Report], *columns: str
) -> Iterator[tuple[tuple[Any, ...], Predicted | None]]:
    """These columns of each report, and its prediction. One query, which a later round cannot cut short."""
    scored = FilteredRelation("predictions", condition=Q(predictions__round=project.current_round_id or 0))
    stored = ("states", "rule_states", "further_states", *Predicted._fields[1:])
    rows = reports.annotate(scored=scored).values_list(*columns, *(f"scored__{it}" for it in stored))
    votes, rest = len(columns), len(columns) + 3
    for row in rows.iterator(chunk_size=2000):
        yield row[:votes], None if row[votes] is None else Predicted(by_voter(*row[votes:rest]), *row[rest:])


def unfamiliar(project: Project) -> QuerySet[Prediction]:
    """The current model's answers to reports that are unlike those it learned from."""
    return Prediction.objects.filter(round=project.current_round_id, unfamiliar=True)


def is_unfamiliar(round_id: int | None, report_id: int) -> bool:
    return Prediction.objects.filter(round=round_id, report=report_id, unfamiliar=True).exists()


def as_of_today(scheme: Scheme, said: Annotation, seen: Scheme) -> tuple[Finding, ...]:
    """Findings that were given under the scheme `seen`, with only the labels and details of today's."""
    return under(scheme, carried_over(scheme, said.labels, said.findings or (), seen))


class Best(NamedTuple):
    """Labels and findings. A label's findings come from the same source as the label."""

    annotation: Annotation
    # By label key.
    sources: dict[str, str]


class BestAnswers:
    def __init__(self, project: Project) -> None:
        version, round_ = project.version, project.current_round
        self._project, self._scheme, self._version = project, version.scheme, version.pk
        self._trained_on = round_.scheme if round_ else version.scheme
        known = self._trained_on.by_key
        self._when_scored = {
            it.key: MODEL if _answers(known.get(it.key)) == _answers(it) else RULES
            for it in self._scheme.labels
        }
        self._conditional = [it for it in self._scheme.labels if it.describes_parent]

    def of_reports(self, reports: Sequence[Report]) -> dict[int, Best]:
        """For a page's reports, which come with their gold."""
        rows, best = predicted(self._project, [report.pk for report in reports]), {}
        for it in reports:
            gold = (it.gold.annotation, it.gold.version_id) if hasattr(it, "gold") else (None, None)
            best[it.pk] = self.of(it.text, rows.get(it.pk), *gold)
        return best

    def of(
        self, text: str, row: Predicted | None, gold: Annotation | None, version: uuid.UUID | None
    ) -> Best:
        """`version` is that of the gold."""
        scheme = self._scheme
        sources = self._when_scored.copy() if row else dict.fromkeys(scheme.by_key, RULES)
        said: dict[str, tuple[Annotation, Scheme]] = {}
        if gold and version:
            said[GOLD] = gold.with_labels(_gold_in(scheme, gold.labels)), scheme_of(version)
            read = said[GOLD][0].labels
            sources |= dict.fromkeys([*read, *gold.left_empty & scheme.unanswered(read)], GOLD)
        if row:
            said[MODEL] = row.annotation(self._trained_on), self._trained_on
        if RULES in sources.values():
            said[RULES] = suggestions.labeler(self._version).label(text).annotation, scheme
        labels = {key: state for key, it in sources.items() if (state := said[it][0].labels.get(key))}
        for label in self._conditional:
            if not label.applies(labels):
                labels.pop(label.key, None)
        findings: list[Finding] = []
        for source, (annotation, seen) in said.items() if scheme.detailed else ():
            own = {key: state for key, state in labels.items() if sources[key] == source}
            findings += as_of_today(scheme, annotation.with_labels(own), seen)
        return Best(
            Annotation(labels, findings=sorted_findings(findings) if scheme.detailed else None),
            {key: sources[key] for key in labels},
        )


def _answers(label: Label | None) -> object:
    """What a model's answer must fit to count for a label."""
    return label and (label.states, label.model_dump(include={"unit"}))


def _gold_in(scheme: Scheme, labels: Mapping[str, str]) -> dict[str, str]:
    """The answers that today's scheme can hold, and what they imply for labels that nobody was asked."""
    valid = {
        it.key: labels[it.key] for it in scheme.labels if it.key in labels and it.accepts(labels[it.key])
    }
    return propagate(scheme, valid) | valid
