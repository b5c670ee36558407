"""What the rules say of entities, their states and their relations, for a model to be held against."""

from collections.abc import Iterator, Sequence

from mlcore.annotation import Annotation, Span
from mlcore.evaluation.marking import Asked, MarkedReport, Marking
from mlcore.extract.model import baseline_spans
from mlcore.records import Record
from mlcore.rules import RelationRules, SpanRules
from mlcore.scheme import Scheme


def baseline_markings(scheme: Scheme, texts: Sequence[str], found: Sequence[Annotation]) -> Iterator[Marking]:
    """For each text, in which the model `found` these. The rules give a state only where it does."""
    rules, linker = SpanRules(scheme), RelationRules(scheme)

    def linked(text: str, spans: Sequence[Span]) -> Annotation:
        return Annotation(
            spans=tuple(spans), relations=linker.link(text, spans) if scheme.relations else None
        )

    for text, said, own in zip(texts, found, baseline_spans(scheme, texts), strict=True):
        spans = said.spans or ()
        stated = zip(spans, rules.states(text, spans), strict=True)
        given = [span.mention.in_state(span.state and state) for span, state in stated]
        yield Marking(linked(text, own), linked(text, given))


def beside_the_rules(
    scheme: Scheme, gold: Sequence[Record], found: Sequence[Annotation]
) -> list[MarkedReport]:
    """Each gold record with what the model found in it, ready to score."""
    ruled = baseline_markings(scheme, [record.text for record in gold], found) if gold else ()
    return [
        MarkedReport.of(Asked.of_record(scheme, it), it.annotation or Annotation(), said, rules, it.patient)
        for it, said, rules in zip(gold, found, ruled, strict=True)
    ]
