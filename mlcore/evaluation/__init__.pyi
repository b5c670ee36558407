from . import wording
from .agreement import FEWEST_REPORTS, Agreement, measure_agreement
from .counts import RESAMPLES, Counts, label_counts
from .entities import entity_counts, link_ranks
from .entity_scores import (
    EntityEvaluation,
    EntitySample,
    EntityScores,
    LinkingScores,
    MatchScores,
    count_found_entities,
    evaluate_entities,
    evaluate_linking,
    exact_entity_f1,
)
from .evaluation_set import archive_weights, enlarge_evaluation_set, rule_findings
from .intervals import FEWEST_EXAMPLES, Estimate, Figure
from .sample import Sample, scorable_gold
from .scores import Evaluation, StateScores, evaluate, micro_f1
from .span_agreement import (
    Overlap,
    SpanAgreement,
    count_shared_spans,
    measure_span_agreement,
    pooled_entity_f1,
)

__all__ = [
    "FEWEST_EXAMPLES",
    "FEWEST_REPORTS",
    "RESAMPLES",
    "Agreement",
    "Counts",
    "EntityEvaluation",
    "EntitySample",
    "EntityScores",
    "Estimate",
    "Evaluation",
    "Figure",
    "LinkingScores",
    "MatchScores",
    "Overlap",
    "Sample",
    "SpanAgreement",
    "StateScores",
    "archive_weights",
    "count_found_entities",
    "count_shared_spans",
    "enlarge_evaluation_set",
    "entity_counts",
    "evaluate",
    "evaluate_entities",
    "evaluate_linking",
    "exact_entity_f1",
    "label_counts",
    "link_ranks",
    "measure_agreement",
    "measure_span_agreement",
    "micro_f1",
    "pooled_entity_f1",
    "rule_findings",
    "scorable_gold",
    "wording",
]
