from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlcore.evaluation.entities import Counts, compare_codes, entity_counts
from mlcore.evaluation.entity_scores import EntitySample, evaluate_entities, evaluate_linking, exact_entity_f1
from mlcore.evaluation.span_agreement import count_shared_spans, measure_span_agreement
from mlcore.records import Span

TYPES = ["finding", "site"]
WHOLE, HALF, SITE = Span(((0, 10),), "finding"), Span(((0, 5),), "finding"), Span(((2, 4),), "site")

spans = st.builds(
    lambda start, length, label, code: Span(((start, start + length),), label, code),
    st.integers(0, 4),
    st.integers(1, 3),
    st.sampled_from(TYPES),
    st.sampled_from(["", "A", "a", "B"]),
)
reports = st.lists(st.lists(spans, min_size=1, max_size=4), min_size=10, max_size=10)


def coded(code):
    return Span(WHOLE.ranges, "finding", code)


def total(counts):
    return sum(counts.values(), Counts())


def agreement(*readings):
    return measure_span_agreement(TYPES, [count_shared_spans(TYPES, report, TYPES) for report in readings])


@given(reports, reports)
def test_figures_are_those_of_the_plain_counts(gold, found):
    sample = EntitySample.of(TYPES, gold, found)

    scored = evaluate_entities(sample)

    for match, lenient in (scored.overall.exact, False), (scored.overall.lenient, True):
        assert match.f1.model.value == pytest.approx(total(entity_counts(gold, found, lenient)).f1)
    for key, counts in entity_counts(gold, found).items():
        exact = scored.types[key].exact
        assert (exact.examples, exact.predicted, exact.correct) == counts.numbers
    assert (scored.codes.correct if scored.codes else 0) == sum(
        map(compare_codes, gold, found), Counts()
    ).correct
    assert exact_entity_f1(sample) == scored.overall.exact.f1


def test_the_model_stands_beside_the_rules_and_a_rare_type_has_too_few():
    gold = [[WHOLE, SITE]] * 4 + [[WHOLE]] * 16

    scored = evaluate_entities(EntitySample.of(TYPES, gold, gold, [[WHOLE], [HALF]] * 10))

    exact, lenient = scored.types["finding"].exact.f1, scored.types["finding"].lenient.f1
    assert (exact.model.value, exact.rules.value, lenient.rules.value) == (1, 0.5, 0.75)
    assert exact.model.low < 1 and 0 < exact.difference.low < 0.5 < exact.difference.high
    assert (scored.types["site"].exact.f1.model, scored.codes) == (None, None)


def test_weights_move_the_figures_but_not_the_counts():
    sample = EntitySample.of(TYPES, [[WHOLE]] * 10, [[WHOLE], []] * 5, weights=np.array([1.0, 3.0] * 5))

    exact = evaluate_entities(sample).overall.exact

    assert (exact.recall.model.value, exact.examples, exact.correct) == (0.25, 10, 5)


def test_one_patients_reports_are_resampled_together():
    gold, found = [[WHOLE]] * 100, [[WHOLE]] * 50 + [[HALF]] * 50

    alone, together = (
        exact_entity_f1(EntitySample.of(TYPES, gold, found, patients=patients)).model
        for patients in (None, [str(n // 10) for n in range(100)])
    )

    assert together.margin > 2 * alone.margin


def test_a_code_on_other_words_counts_for_the_report_but_not_for_an_entity():
    found = [[coded("j90")]] * 6 + [[coded("I10")]] * 2 + [[Span(HALF.ranges, "finding", "J90")]] * 2

    scored = evaluate_entities(EntitySample.of(TYPES, [[coded("J90")]] * 10, found, [[WHOLE]] * 10))

    assert (scored.codes.f1.model.value, scored.links.f1.model.value) == (0.8, 0.75)
    assert scored.codes.f1.rules is None


def test_linking_has_intervals_and_needs_five_mentions():
    scored = evaluate_linking([1, 1, 2, None] * 10)

    assert [it.value for it in (scored.accuracy, scored.recall_at_5, scored.mrr)] == [0.5, 0.75, 0.625]
    assert 0.4 < scored.mrr.low < 0.625 < scored.mrr.high < 0.8
    assert evaluate_linking([1] * 4).accuracy is None


@given(reports, reports, reports)
def test_agreement_pools_every_pair_in_whatever_order(first, second, third):
    pairs = [total(entity_counts(*pair, lenient=True)) for pair in combinations([first, second, third], 2)]

    measured = agreement(*zip(third, first, second, strict=True))

    assert measured.overall.lenient.value == pytest.approx(sum(pairs, Counts()).f1)


def test_agreement_counts_examples_and_differences():
    measured = agreement(*[([coded("A")], [coded("a")])] * 6, *[([coded("A"), SITE], [coded("B")])] * 4)

    counts = {name: (it.examples, it.differing) for name, it in vars(measured).items() if name != "types"}
    assert counts == {"overall": (14, 4), "codes": (14, 8), "links": (14, 8)}
    assert (measured.types["finding"].exact.value, measured.links.exact.value) == (1, 0.6)
    assert measured.types["site"].exact is None
    assert agreement(*[([WHOLE], [WHOLE])] * 9).overall.exact is None


def test_a_type_that_one_reader_was_not_asked_is_missing_data():
    measured = measure_span_agreement(
        TYPES, [count_shared_spans(TYPES, [[WHOLE, SITE], [WHOLE]], ["finding"])] * 10
    )

    assert (measured.overall.exact.value, measured.types["site"].reports) == (1, 0)
