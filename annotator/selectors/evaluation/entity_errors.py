"""Mistakes in entities and relations that may be shown: out of fold, and in what was marked automatically."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import F, Q

from annotator.models import Prediction, Project, QueueItem, Reason, Report, Round, Training
from annotator.selectors import provenance
from annotator.selectors.evaluation.automatic_labels import Audit, Audited
from annotator.selectors.evaluation.entity_scores import asked_under, with_scorable_codes
from annotator.selectors.evaluation.label_scores import open_gold
from annotator.selectors.reading.consensus import linking_version, marking_version
from annotator.selectors.scheme import terminologies
from annotator.storage.bulk import chunks
from mlcore.annotation import Annotation, Relation
from mlcore.evaluation import (
    Asked,
    EntityEvaluation,
    EntitySample,
    Fault,
    MarkedReport,
    Marking,
    Mistake,
    RelationEvaluation,
    RelationSample,
    evaluate_entities,
    evaluate_relations,
    mistakes,
)
from mlcore.scheme import Scheme


class Error(NamedTuple):
    report_id: int
    mistake: Mistake
    # That of the round which made it.
    scheme: Scheme


class _Gold(NamedTuple):
    said: Annotation
    asked: Asked
    patient: str


@dataclass(frozen=True)
class Folds:
    scheme: Scheme
    coded_types: list[str]
    # By primary key, in the order of the hospital's ids.
    reports: dict[int, MarkedReport]

    @property
    def entities(self) -> EntityEvaluation:
        return evaluate_entities(EntitySample.of_reports(self.scheme.span_types, list(self.reports.values())))

    @property
    def relations(self) -> RelationEvaluation | None:
        linked = [it for it in self.reports.values() if it.is_linked]
        return (
            evaluate_relations(RelationSample.of_reports(self.scheme.relation_types, linked))
            if linked
            else None
        )

    @cached_property
    def errors(self) -> list[Error]:
        return [
            Error(pk, mistake, self.scheme)
            for pk, report in self.reports.items()
            for mistake in mistakes(report.gold, report.model.own, self.coded_types)
        ]

    @property
    def faults(self) -> list[tuple[Fault, int]]:
        """How many there are of each kind that occurs."""
        counts = Counter(it.mistake.fault for it in self.errors)
        return [(fault, counts[fault]) for fault in Fault if counts[fault]]

    def errors_of(self, fault: str, type_key: str) -> list[Error]:
        """Either may be empty, for any. A relation's key comes after `link:`."""
        return [
            it
            for it in self.errors
            if fault in ("", it.mistake.fault) and type_key in ("", *_keys(it.mistake))
        ]


def _keys(mistake: Mistake) -> Iterator[str]:
    return (f"link:{it.label}" if isinstance(it, Relation) else it.label for it in mistake.marks)


def out_of_fold(round_: Round) -> Folds:
    """Against today's gold. What has since joined the evaluation set is left out."""
    scheme, reports = provenance.titled_scheme(round_), {}
    stored = Training.objects.filter(round=round_).values_list("out_of_fold_marks", flat=True).get()
    in_round, coded_types = Asked.under(scheme), _coded_types(round_.project, scheme)
    for pk, gold in _open_gold(round_.project, list(map(int, stored))).items():
        model, rules = stored[str(pk)]
        said = Annotation.from_json(model), Marking.from_json(rules)
        true = with_scorable_codes(gold.said, coded_types)
        reports[pk] = MarkedReport.of(in_round & gold.asked, true, *said, gold.patient)
    return Folds(scheme, coded_types, reports)


def audit(project: Project, up_to_round: int | None = None) -> Audit[Error]:
    """Of the audited reports whose entities were automatic. Their rounds keep their predictions for this."""
    items = project.items.filter(reason=Reason.AUDIT, report__exclusion="")
    if up_to_round is not None:
        items = items.filter(round__number__lte=up_to_round)
    items = items.filter(report__predictions__round=F("round"), report__predictions__sure_of_entities=True)
    answered = items.filter(state__in=QueueItem.ANSWERED).order_by("-pk")
    rows = list(
        answered.values_list("report", "round", "round__version", "report__external_id", "round__number")
    )
    gold, latest = _open_gold(project, [row[0] for row in rows]), project.version.pk
    coded_types, read = _coded_types(project, project.scheme), []
    said = _predicted({pk: round_id for pk, round_id, *_ in rows})
    for pk, _, version_id, external_id, number in rows:
        if pk in gold and pk in said:
            asked, scheme = gold[pk].asked & asked_under(version_id), provenance.retitled(version_id, latest)
            found = mistakes(asked.part_of(gold[pk].said), asked.part_of(said.pop(pk)), coded_types)
            read.append(Audited(pk, external_id, number, [Error(pk, it, scheme) for it in found]))
    return Audit(read, items.filter(state__in=QueueItem.WAITING).count())


def _predicted(rounds: Mapping[int, int]) -> dict[int, Annotation]:
    """For each report, by the round that is given for it."""
    said: dict[int, Annotation] = {}
    for chunk in chunks(rounds.items(), 200):
        pairs = Q(*(Q(report=pk, round=round_id) for pk, round_id in chunk), _connector=Q.OR)
        said.update(Prediction.objects.filter(pairs).marks())
    return said


def _open_gold(project: Project, report_ids: list[int]) -> dict[int, _Gold]:
    rows: list[tuple[Any, ...]] = []
    for chunk in chunks(report_ids):
        marked = open_gold(project).filter(pk__in=chunk, annotation__has_key="spans")
        rows += Report.objects.filter(pk__in=marked.values("pk")).values_list(
            "external_id", "pk", "gold__annotation", "patient", marking_version(), linking_version()
        )
    return {
        pk: _Gold(said, asked_under(*versions), patient) for _, pk, said, patient, *versions in sorted(rows)
    }


def _coded_types(project: Project, scheme: Scheme) -> list[str]:
    return [kind.key for kind in terminologies.with_paths(project, scheme).spans if kind.codes]
