"""Gold that is older than a type of entity says nothing about that type."""

from dataclasses import replace
from types import SimpleNamespace

from mlcore.extract import model as span_model
from mlcore.records import Record, Span
from mlcore.scheme import parse_scheme

SCHEME = parse_scheme("name: grown\nspans: [{key: finding}, {key: organ, terms: [lung]}]")
NODULE, LUNG = Span(((0, 6),), "finding"), Span(((14, 18),), "organ")
READ = [Record(str(n), f"Nodule in the lung {n}.", spans=(NODULE,)) for n in range(10)]
OLDER = [replace(record, span_types=frozenset(["finding"])) for record in READ]


def found(gold):
    (annotation,) = span_model.train_span_model(SCHEME, gold).annotate([READ[0].text])
    return [entity.span for entity in annotation.entities]


def test_a_term_is_dropped_only_if_readers_who_looked_for_its_type_passed_over_it():
    assert (found(READ), found(OLDER)) == ([NODULE], [NODULE, LUNG])


def test_a_tagger_is_taught_the_suggestions_of_a_type_that_nobody_looked_for():
    taught = []
    tagger = SimpleNamespace(train=lambda _, gold, *rest: taught.extend(gold))

    span_model.train_span_model(SCHEME, [*OLDER, replace(READ[0], id="new")], [], tagger)

    assert [record.spans for record in taught] == [(NODULE, LUNG)] * 10 + [(NODULE,)]
