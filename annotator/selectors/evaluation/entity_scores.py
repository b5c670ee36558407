"""A round's entity scores on the evaluation set. Only totals leave this module, never a report's errors."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial

from django.db.models import TextField
from django.db.models.functions import Cast
from pydantic_core import from_json

from annotator.models import Prediction, Round, Training
from annotator.models.schemes import scheme_of
from annotator.selectors.evaluation import ruled
from annotator.selectors.evaluation.held_out import EvaluationSet, HeldOut, RoundScores
from annotator.selectors.scheme import terminologies
from annotator.storage.bulk import chunks
from mlcore.annotation import RULES, Floats, Span
from mlcore.evaluation import (
    EntityEvaluation,
    EntitySample,
    LinkingScores,
    count_found_entities,
    evaluate_entities,
    evaluate_linking,
)
from mlcore.scheme import Scheme

Types = tuple[str, ...]
# Yields each of these reports' primary key with the entities that a labeler finds in it.
Finder = Callable[[list[int]], Iterable[tuple[int, Iterable[Span]]]]


class EntityGold:
    """The evaluation reports in which somebody looked for entities."""

    def __init__(self, reports: EvaluationSet) -> None:
        self._reports = reports
        self.read = {row.pk for row in reports.rows if row.spans is not None}

    def scorable(self, rounds: Sequence[Round]) -> list[set[int]]:
        """For each round: those in which it looked too, and that had not trained it."""
        found: dict[int, set[int]] = {round_.pk: set() for round_ in rounds}
        stored = Prediction.objects.filter(round__in=found, report__in=self._reports.with_gold)
        for round_id, pk in stored.filter(entities__isnull=False).values_list("round", "report"):
            found[round_id].add(pk)
        seen = self._reports.trained_on(rounds)
        return [(found[round_.pk] & self.read) - ids for round_, ids in zip(rounds, seen, strict=True)]

    def samples(self, rounds: Sequence[Round], report_ids: set[int], types: Types) -> list[EntitySample]:
        """Each round's entities in these reports, beside those of the last round's rules."""
        rows, weights = self._reports.weighted(report_ids)
        last, patients = rounds[-1], [row.patient for row in rows]
        scheme = terminologies.with_paths(last.project, last.scheme)
        # A terminology can be replaced within a version. Its path changes with its content.
        baseline = last.version_id, *(kind.codes for kind in scheme.spans)
        rules = _counted(rows, types, partial(ruled.spans, last), scheme, baseline)
        by_round = (
            _counted(rows, types, partial(_by_model, it), it.scheme, (it.version_id, it.pk)) for it in rounds
        )
        return [EntitySample(types, model, {RULES: rules}, weights, patients) for model in by_round]


def of_round(round_: Round) -> RoundScores[EntityEvaluation]:
    reports = EvaluationSet(round_.project)
    gold = EntityGold(reports)
    (report_ids,) = gold.scorable([round_])
    if not report_ids:
        return reports.scores(len(gold.read))
    (sample,) = gold.samples([round_], report_ids, tuple(round_.scheme.span_types))
    return reports.scores(len(gold.read), evaluate_entities(sample), sample.weights)


def linking(round_: Round) -> LinkingScores | None:
    """On the evaluation gold as it stood when the round ran, since ranking takes the model."""
    ranks = Training.objects.filter(round=round_).values_list("link_ranks", flat=True).first()
    return evaluate_linking(ranks) if ranks else None


def _counted(
    rows: list[HeldOut], types: Types, find: Finder, scheme: Scheme, labeler: Hashable
) -> list[Floats]:
    """Matching takes most of a page's time, so a report's counts are kept until its gold changes."""
    known = _memory(labeler, types)
    # A type without a terminology gets no codes, whatever codes its imported gold has.
    linked = {kind.key for kind in scheme.spans if kind.codes}
    stale = {row.pk: row for row in rows if known.get(row.pk, (None,))[0] != (row.version_id, row.spans)}
    for chunk in chunks(stale):
        for pk, found in find(chunk):
            row = stale[pk]
            # A type that came after the reading was not looked for.
            asked = scheme_of(row.version_id).span_types
            gold = (
                it if it.label in linked or not it.code else replace(it, code="") for it in _parsed(row.spans)
            )
            counts = count_found_entities(types, gold, (it for it in found if it.label in asked))
            known[pk] = (row.version_id, row.spans), counts
    return [known[row.pk][1] for row in rows]


@lru_cache(maxsize=64)
def _memory(labeler: Hashable, types: Types) -> dict[int, tuple[object, Floats]]:
    return {}


def _by_model(round_: Round, report_ids: list[int]) -> Iterator[tuple[int, list[Span]]]:
    stored = round_.predictions.filter(report__in=report_ids)
    for pk, entities in stored.values_list("report", Cast("entities", TextField())):
        yield pk, _parsed(entities)


def _parsed(spans: str | None) -> list[Span]:
    return list(map(Span.from_json, from_json(spans or "[]")))
