"""How well a model links the evaluation set's mentions. It may need torch, so a round works it out."""

from annotator.models import Project
from mlcore.evaluation.entities import rank_of
from mlcore.records import TEST, spans_from_json
from mlcore.spans.model import SpanModel


def link_ranks(project: Project, model: SpanModel | None) -> list[int | None]:
    """For each coded mention in the gold: the place of its code among the model's candidates."""
    if model is None:
        return []
    coded_types = {kind.key for kind in model.scheme.spans if kind.codes}
    gold = project.gold.filter(report__split=TEST, report__exclusion="", spans__isnull=False)
    ranks = []
    for text, spans in gold.order_by("pk").values_list("report__text", "spans"):
        coded = [span for span in spans_from_json(spans) or () if span.code and span.label in coded_types]
        ranks += [
            rank_of(span.code, codes) for span, codes in zip(coded, model.rank(text, coded), strict=True)
        ]
    return ranks
