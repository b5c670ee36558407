"""The codes that a reader chooses from."""

from collections.abc import Iterable, Sequence

from annotator.models import Project, QueueItem
from annotator.selectors.scheme import terminologies
from mlcore.annotation import Span
from mlcore.extract import load_gazetteer
from mlcore.scheme import Scheme, SpanType
from mlcore.terminology import Terminology

MOST_OFFERED = 12
# Leaves room for the terminology's own matches, in case the model is wrong.
MOST_FROM_THE_MODEL = 6


def titles(project: Project, scheme: Scheme, spans: Iterable[Span]) -> dict[Span, str]:
    """The title of each span's code. It is empty for a code outside the terminology."""
    coded = [span for span in spans if span.code and span.label in scheme.span_types]
    lists = {
        key: terminologies.terminology(project, scheme.span_types[key]) for key in {it.label for it in coded}
    }
    return {span: _title(lists[span.label], span.code) for span in coded}


def offer(
    project: Project, item: QueueItem, kind: SpanType, words: str, own: Sequence[str], query: str = ""
) -> dict[str, str]:
    """Codes with their titles, likeliest first: for what was typed, else for an entity's words."""
    terminology = terminologies.terminology(project, kind)
    if query:
        # The entity's own codes may be outside the terminology.
        ranked = [code for code in own if code.casefold() == query.casefold()]
    else:
        ranked = [*own, *([] if item.blind else _learned(project, kind, words))]
        ranked = list(dict.fromkeys(ranked))[:MOST_FROM_THE_MODEL]
    if terminology:
        ranked += [concept.code for concept in terminology.search(query or words, MOST_OFFERED)]
    return {code: _title(terminology, code) for code in list(dict.fromkeys(ranked))[:MOST_OFFERED]}


def _title(terminology: Terminology | None, code: str) -> str:
    concept = terminology.get(code) if terminology else None
    return concept.title if concept else ""


def _learned(project: Project, kind: SpanType, words: str) -> list[str]:
    # A pinned model knows the types of its own round's scheme, which may have none.
    current = project.current_round
    round_ = current and project.rounds.published().filter(model_id=current.model_id).first()
    if round_ is None or kind.key not in round_.scheme.span_types:
        return []
    gazetteer = load_gazetteer(round_.model_folder / "spans", round_.scheme)
    return gazetteer.candidates(kind.key, words, MOST_FROM_THE_MODEL)
