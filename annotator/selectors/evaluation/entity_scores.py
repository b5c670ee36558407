"""A round's scores for entities and relations. Only totals leave this module, never a report's errors."""

import uuid
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial, reduce
from operator import and_
from typing import Generic, TypeVar

from pydantic_core import from_json

from annotator.models import Prediction, Round, Training
from annotator.models.rounds import unpack_marks
from annotator.models.schemes import scheme_of
from annotator.selectors.evaluation import ruled
from annotator.selectors.evaluation.held_out import EvaluationSet, HeldOut, RoundScores
from annotator.selectors.scheme import terminologies
from annotator.storage.bulk import chunks
from mlcore.annotation import RULES, Annotation, Floats
from mlcore.evaluation import (
    Asked,
    EntityEvaluation,
    EntitySample,
    LinkingScores,
    Marking,
    RelationEvaluation,
    RelationSample,
    evaluate_entities,
    evaluate_linking,
    evaluate_relations,
)
from mlcore.scheme import Scheme

S = TypeVar("S", EntitySample, RelationSample)
# Yields each of these reports' primary key with what a voter says of it.
Finder = Callable[[list[int]], Iterable[tuple[int, Marking]]]
# A report's counts for each kind of sample.
Counted = dict[type, Floats]


class MarkedGold(Generic[S]):
    """The evaluation reports in which somebody looked for entities, or for relations."""

    def __init__(self, reports: EvaluationSet, kind: type[S]) -> None:
        self._reports, self._is_linked = reports, kind is RelationSample
        self._kind: type[S] = kind
        self.read = {row.pk for row in reports.rows if (row.relations if self._is_linked else row.spans)}

    def scorable(self, rounds: Sequence[Round]) -> list[set[int]]:
        """For each round: those in which it looked too, and that had not trained it."""
        found: dict[int, set[int]] = {round_.pk: set() for round_ in rounds}
        stored = Prediction.objects.filter(round__in=found, report__in=self._reports.with_gold)
        looked = (
            stored.filter(relations__isnull=False)
            if self._is_linked
            else stored.filter(entities__isnull=False)
        )
        for round_id, pk in looked.values_list("round", "report"):
            found[round_id].add(pk)
        seen = self._reports.trained_on(rounds)
        return [(found[round_.pk] & self.read) - ids for round_, ids in zip(rounds, seen, strict=True)]

    def samples(self, rounds: Sequence[Round], report_ids: set[int]) -> list[S]:
        """Each round's answers in these reports beside the last round's rules, in the types that all have."""
        rows, weights = self._reports.weighted(report_ids)
        last, patients = rounds[-1], [row.patient for row in rows]
        shared, kind = reduce(and_, (Asked.under(it.scheme) for it in rounds)), self._kind
        scheme = terminologies.with_paths(last.project, last.scheme)
        types = _types(scheme, shared)

        def counted(find: Finder, scheme: Scheme, *voter: Hashable) -> list[Floats]:
            return [it[kind] for it in _counted(rows, types, shared, find, scheme, voter)]

        # A terminology can be replaced within a version. Its path changes with its content.
        paths = (it.codes for it in scheme.spans)
        rules = counted(partial(ruled.markings, last), scheme, RULES, last.version_id, last.pk, *paths)
        by_round = (counted(partial(_by_model, it), it.scheme, it.version_id, it.pk) for it in rounds)
        return [kind(types[kind], model, {RULES: rules}, weights, patients) for model in by_round]


def of_round(round_: Round) -> RoundScores[EntityEvaluation]:
    reports = EvaluationSet(round_.project)
    read, sample = _sample(round_, MarkedGold(reports, EntitySample))
    return reports.scores(read, evaluate_entities(sample), sample.weights) if sample else reports.scores(read)


def relations(round_: Round) -> RoundScores[RelationEvaluation]:
    reports = EvaluationSet(round_.project)
    read, sample = _sample(round_, MarkedGold(reports, RelationSample))
    return (
        reports.scores(read, evaluate_relations(sample), sample.weights) if sample else reports.scores(read)
    )


def _sample(round_: Round, gold: MarkedGold[S]) -> tuple[int, S | None]:
    (report_ids,) = gold.scorable([round_])
    return len(gold.read), gold.samples([round_], report_ids)[0] if report_ids else None


def linking(round_: Round) -> LinkingScores | None:
    """On the evaluation gold as it stood when the round ran, since ranking takes the model."""
    ranks = Training.objects.filter(round=round_).values_list("link_ranks", flat=True).first()
    return evaluate_linking(ranks) if ranks else None


@lru_cache(maxsize=256)
def asked_under(marking_version: uuid.UUID, linking_version: uuid.UUID | None = None) -> Asked:
    """What a report's readers looked for. A type that came after the reading is not among it."""
    return Asked.under(scheme_of(marking_version), scheme_of(linking_version or marking_version))


def _types(scheme: Scheme, shared: Asked) -> dict[type, tuple[str, ...]]:
    return {
        EntitySample: tuple(key for key in scheme.span_types if key in shared.span_types),
        RelationSample: tuple(key for key in scheme.relation_types if key in shared.relation_types),
    }


def _counted(
    rows: list[HeldOut],
    types: dict[type, tuple[str, ...]],
    shared: Asked,
    find: Finder,
    scheme: Scheme,
    voter: Hashable,
) -> list[Counted]:
    """Matching takes most of a page's time, so a report's counts are kept until its gold changes."""
    known = _memory((voter, shared, *types.values()))
    stale = {row.pk: row for row in rows if known.get(row.pk, (None,))[0] != row.marked}
    for chunk in chunks(stale):
        for pk, found in find(chunk):
            row = stale[pk]
            asked = shared & asked_under(row.version_id, row.linking_version_id)
            gold, said = asked.part_of(_gold(row, scheme)), asked.part_of_marking(found)
            counts: Counted = {EntitySample: EntitySample.count(types[EntitySample], gold, said)}
            if row.relations:
                counts[RelationSample] = RelationSample.count(types[RelationSample], gold, said)
            known[pk] = row.marked, counts
    return [known[row.pk][1] for row in rows]


@lru_cache(maxsize=64)
def _memory(key: Hashable) -> dict[int, tuple[object, Counted]]:
    return {}


def _gold(row: HeldOut, scheme: Scheme) -> Annotation:
    gold = unpack_marks(*(from_json(it) if it else None for it in (row.spans, row.relations)))
    return with_scorable_codes(gold, [kind.key for kind in scheme.spans if kind.codes])


def with_scorable_codes(gold: Annotation, coded_types: Container[str]) -> Annotation:
    """A type without a terminology gets no codes, whatever codes its imported gold has."""
    spans = (
        replace(it, code="") if it.code and it.label not in coded_types else it for it in gold.spans or ()
    )
    return replace(gold, spans=tuple(spans))


def _by_model(round_: Round, report_ids: list[int]) -> Iterator[tuple[int, Marking]]:
    for pk, said in round_.predictions.filter(report__in=report_ids).marks():
        yield pk, Marking.of_model(said)
