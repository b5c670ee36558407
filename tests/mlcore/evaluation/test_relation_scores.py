"""Relations and states against a count made another way, and each kind of mistake."""

import random
from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
from sklearn.metrics import accuracy_score, f1_score

from mlcore.annotation import SPAN_STATES, Annotation, Relation, Span
from mlcore.evaluation import (
    Asked,
    Counts,
    EntitySample,
    MarkedReport,
    Marking,
    RelationSample,
    evaluate_entities,
    evaluate_relations,
    mistakes,
    relation_f1,
)
from mlcore.evaluation.entities import relation_counts
from mlcore.scheme import parse_scheme
from tests.support.graphs import GRAPH, TYPES
from tests.support.marked_text import gold

SPANS = [Span(((at, at + 1),), "finding" if at < 3 else "site") for at in range(5)]
LINKS = [
    Relation(source, target, kind.key)
    for kind in GRAPH.relations
    for source, target in permutations(SPANS, 2)
    if kind.joins(source.label, target.label)
]


def drawn(draw, states):
    spans = tuple(it.in_state(draw.choice(states)) for it in SPANS if draw.random() < 0.8)
    links = (it for it in LINKS if it.source in spans and it.target in spans and draw.random() < 0.5)
    return Annotation(spans=spans, relations=tuple(links))


def test_the_figures_are_those_of_scikit_learn_over_every_possible_link():
    draw = random.Random(0)
    pairs = [(drawn(draw, [*SPAN_STATES, ""]), drawn(draw, SPAN_STATES)) for _ in range(60)]
    weights = np.array([draw.choice([1.0, 7.0]) for _ in pairs])
    reports = [
        MarkedReport.of(Asked.under(GRAPH), true, said, Marking.of_model(true)) for true, said in pairs
    ]
    sample = RelationSample.of_reports(GRAPH.relation_types, reports, weights)

    scored = evaluate_relations(sample)

    def expected(keys, given):
        rows = [
            (link in true.relations, link in said.relations, weight)
            for (true, said), weight in zip(pairs, weights, strict=True)
            for link in LINKS
            if link.label in keys
            and not (given and {link.source, link.target} - set(true.spans).intersection(said.spans))
        ]
        truth, found, counted = zip(*rows, strict=True)
        return pytest.approx(f1_score(truth, found, sample_weight=counted))

    for keys, it in [(GRAPH.relation_types, scored.overall), *(([k], v) for k, v in scored.types.items())]:
        assert it.from_text.f1.model.value == expected(keys, given=False)
        assert it.given_entities.f1.model.value == expected(keys, given=True)
    assert relation_f1(sample) == scored.overall.from_text.f1
    stated = [
        (one.state, other.state, weight)
        for (true, said), weight in zip(pairs, weights, strict=True)
        for one in true.spans
        for other in said.spans
        if one == other and one.state
    ]
    truth, found, counted = zip(*stated, strict=True)
    states = evaluate_entities(EntitySample.of_reports(GRAPH.span_types, reports, weights)).states
    assert states.overall.f1.model.value == pytest.approx(accuracy_score(truth, found, sample_weight=counted))
    assert [it.f1.model.value for it in states.by_state.values()] == pytest.approx(
        f1_score(truth, found, labels=SPAN_STATES, average=None, sample_weight=counted)
    )


def test_counts_leave_out_reports_that_nobody_linked_and_links_to_other_entities():
    first, second = LINKS[:2]

    assert relation_counts([None, [first, second]], [[first], [first]]) == {"at": Counts(2, 1, 1)}
    assert relation_counts([[first, second]], [[first]], [[first.source, first.target]]) == {
        "at": Counts(1, 1, 1)
    }


def test_a_link_that_the_readers_scheme_did_not_allow_is_not_counted():
    narrower = parse_scheme("name: old" + TYPES.rpartition("  - {key: suggests")[0])
    said = Annotation(spans=tuple(SPANS), relations=tuple(LINKS))

    kept = (Asked.under(GRAPH) & Asked.under(GRAPH, narrower)).part_of(said)

    assert {it.label for it in kept.relations} == {"at"} and kept.spans == said.spans


@pytest.mark.parametrize(
    ("true", "said", "faults"),
    [
        ("[a x] y", "x y", ["missed"]),
        ("x y", "[a x] y", ["spurious"]),
        ("[a x y] z", "[a x] [a y] z", ["wrong boundary", "spurious"]),
        ("[a x] y", "[b x] y", ["wrong type"]),
        ("[a/absent x] [a y]", "[a/present x] [a/absent y]", ["wrong state"]),
        ("[a>r:1 x] [a1 y] [a z]", "[a>r:2 x] [a y] [a2 z]", ["wrong link"]),
        ("[a>r:1 x] [a1 y]", "[a1 x] [a>r:1 y]", ["wrong link"]),
        ("[a>r:1 x] [a1 y]", "[a x] [a y]", ["missed link"]),
        ("[a x] [a y]", "[a>r:1 x] [a1 y]", ["spurious link"]),
        ("[a>r:1 x] [a1 y]", "[a x] y", ["missed"]),
    ],
)
def test_each_kind_of_mistake_is_named(true, said, faults):
    listed = mistakes(*(gold(it, linked=True).annotation for it in (true, said)))

    assert sorted(it.fault for it in listed) == sorted(faults)


def test_a_code_is_wrong_only_in_a_type_with_a_terminology():
    true, said = (Annotation(spans=(replace(SPANS[0], code=it),)) for it in ("J90", "J93"))

    assert [it.fault for it in mistakes(true, said, ["finding"])] == ["wrong code"]
    assert mistakes(true, said) == mistakes(true, true, ["finding"]) == []
