"""Labelled reports in the shape that `goldread label` and the predictions export share."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from struct import Struct
from typing import TYPE_CHECKING, Any

from mlcore.annotation import Annotation, Entity, Relation, codes_json, relations_json, with_ids
from mlcore.records import Record
from mlcore.rules import RuleLabeler
from mlcore.scheme import Scheme, propagate

if TYPE_CHECKING:
    import numpy as np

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
        yield prediction_json(record, found.labels, found.evidence, *marks) | described(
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
    probabilities = by_state(model.scheme, predictions.probabilities)
    for row, (record, judged) in enumerate(zip(records, model.judge_corpus(corpus), strict=True)):
        about = {"model": model.identity, "unfamiliar": judged.unfamiliar}
        if not record.text:
            yield _unanswered(record, model.scheme) | {"probabilities": {}} | about
            continue
        marks = _marks(model.scheme, found[row] if found else None)
        ruled = corpus.results[row]
        labelled = prediction_json(record, annotations[row].labels, ruled.evidence, *marks)
        labelled |= described(model.scheme, record, annotations[row])
        labelled["probabilities"] = probabilities[row]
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
    evidence: Mapping[str, Any],
    entities: Sequence[Entity] | None = None,
    relations: Sequence[Relation] | None = None,
) -> dict[str, Any]:
    """With `entities` comes the text, since their ranges count in it and not in the file as it was saved."""
    fields = record.columns() | {"labels": labels, "evidence": evidence}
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


def by_state(scheme: Scheme, probabilities: "np.ndarray") -> list[dict[str, dict[str, float]]]:
    """Name each row of probabilities, which runs through each label's states in the scheme's order.

    Most rows have the same few figures for a label, and share one dictionary of them.
    """
    rounded, start, columns = probabilities.astype(float).round(DIGITS), 0, []
    for states in scheme.states.values():
        layout, own = Struct(f"{len(states)}d"), rounded[:, start : start + len(states)].copy()
        packed = own.view(f"V{layout.size}").ravel().tolist()
        named = {it: dict(zip(states, layout.unpack(it), strict=True)) for it in set(packed)}
        columns.append(map(named.__getitem__, packed))
        start += len(states)
    rows = zip(*columns, strict=True) if columns else [()] * len(rounded)
    return [dict(zip(scheme.states, row, strict=True)) for row in rows]
