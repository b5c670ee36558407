"""Labelled reports in the shape that `goldread label` and the predictions export share."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from mlcore.annotation import Annotation, Entity, Relation, codes_json, relations_json, with_ids
from mlcore.records import Record
from mlcore.rules import RuleLabeler, RuleResult
from mlcore.scheme import Scheme, propagate

if TYPE_CHECKING:
    from mlcore.extract.model import Extraction, SpanModel
    from mlcore.llm import Reply
    from mlcore.voters.model import Model

# Stored probabilities are float16, which holds about this many digits.
DIGITS = 4
# A report's entities and relations. None: the scheme has none.
Marks = tuple[Sequence[Entity] | None, tuple[Relation, ...] | None]


def label_with_rules(
    scheme: Scheme, records: Iterable[Record], span_model: "SpanModel | None" = None
) -> Iterator[dict[str, Any]]:
    """For entities too, give the scheme's `train_span_model`."""
    rules = RuleLabeler(scheme)
    for record in records:
        if not record.text:
            yield _unanswered(record, scheme)
            continue
        found = rules.label(record.text)
        marks = _marks(scheme, span_model.annotate([record.text])[0] if span_model else None)
        yield prediction_json(record, found.labels, found, *marks) | described(
            scheme, record, found.annotation
        )


def label_with_model(model: "Model", records: Sequence[Record]) -> Iterator[dict[str, Any]]:
    """The same from a model, with its probabilities, its identity and whether the report is unfamiliar."""
    # Here, so that plain rules do not wait for the learning libraries.
    import numpy as np

    from mlcore.classify.corpus import read_corpus

    if not records:
        return
    texts = [record.text for record in records]
    corpus = read_corpus(model.scheme, texts, with_results=True)
    predictions = model.score(corpus, np.arange(len(texts)))
    found = model.span_model.annotate(texts) if model.span_model else None
    annotations = [it.annotation for it in model.describe(corpus, predictions)]
    for row, (record, judged) in enumerate(zip(records, model.judge_corpus(corpus), strict=True)):
        about = {"model": model.identity, "unfamiliar": judged.unfamiliar}
        if not record.text:
            yield _unanswered(record, model.scheme) | {"probabilities": {}} | about
            continue
        marks = _marks(model.scheme, found[row] if found else None)
        ruled = corpus.results[row]
        labelled = prediction_json(record, annotations[row].labels, ruled, *marks)
        labelled |= described(model.scheme, record, annotations[row])
        labelled["probabilities"] = by_state(model.scheme, predictions.probabilities[row].tolist())
        yield labelled | about


def _marks(scheme: Scheme, found: "Extraction | None") -> Marks:
    return (found.entities, found.relations if scheme.relations else None) if found else (None, None)


def reply_json(scheme: Scheme, record: Record, reply: "Reply") -> dict[str, Any]:
    """The same from a language model. `labels` lacks those on which it abstains, and `abstained` says why."""
    said = reply.annotation.with_labels(propagate(scheme, reply.annotation.labels))
    fields = (
        record.columns()
        | {"labels": said.labels, "evidence": reply.evidence}
        | described(scheme, record, said)
    )
    if reply.failure or reply.unfounded:
        fields["abstained"] = reply.failure or f"wrong quotation or answer for {', '.join(reply.unfounded)}"
    return fields


def _unanswered(record: Record, scheme: Scheme) -> dict[str, Any]:
    """An empty text is not a normal report, so no label is assessed."""
    entities = {"text": "", "spans": [], "codes": []} if scheme.spans else {}
    relations: dict[str, Any] = {"relations": []} if scheme.relations else {}
    return record.columns() | {"labels": {}, "evidence": {}} | entities | relations


def prediction_json(
    record: Record,
    labels: Mapping[str, str],
    found: RuleResult,
    entities: Sequence[Entity] | None = None,
    relations: Sequence[Relation] | None = None,
) -> dict[str, Any]:
    """With `entities` comes the text, since their ranges count in it and not in the file as it was saved."""
    fields = record.columns() | {"labels": labels, "evidence": found.evidence}
    if entities is None:
        return fields
    spans, marked = [entity.span for entity in entities], [entity.as_json() for entity in entities]
    fields |= {"text": record.text, "spans": marked, "codes": codes_json(spans)}
    if relations is not None:
        fields |= {"spans": with_ids(marked), "relations": relations_json(relations, spans)}
    return fields


def described(scheme: Scheme, record: Record, said: Annotation) -> dict[str, Any]:
    """What numbers and findings add to `prediction_json`. Findings bring the text too."""
    fields: dict[str, Any] = {"labels": scheme.exported(said.labels)}
    if said.findings is not None:
        fields |= {"text": record.text, "findings": [finding.as_json() for finding in said.findings]}
    return fields


def by_state(scheme: Scheme, probabilities: Iterable[float]) -> dict[str, dict[str, float]]:
    """Name a row of probabilities, which runs through each label's states in the scheme's order."""
    values = iter(probabilities)
    return {
        label.key: {state: round(next(values), DIGITS) for state in label.states}
        for label in scheme.classified.labels
    }
