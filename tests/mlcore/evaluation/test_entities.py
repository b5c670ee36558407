from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlcore.evaluation import LinkingScores, evaluate_linking
from mlcore.evaluation.entities import Counts, compare_codes, entity_counts, rank_of
from mlcore.records import Span


def span(label, *edges, code=""):
    return Span(tuple(zip(edges[::2], edges[1::2], strict=True)), label, code)


def test_nested_and_discontinuous_entities_count_each_for_itself():
    gold = [span("finding", 0, 20), span("finding", 5, 10), span("site", 5, 10), span("site", 0, 3, 12, 20)]
    found = [span("finding", 5, 10), span("site", 5, 10), span("site", 0, 20), span("degree", 0, 3)]

    assert entity_counts([gold], [found]) == {
        "degree": Counts(0, 1, 0),
        "finding": Counts(2, 1, 1),
        "site": Counts(2, 2, 1),
    }
    assert entity_counts([gold], [found], lenient=True)["site"].correct == pytest.approx(1 + 11 / 20)


def test_the_same_words_with_two_codes_are_one_entity_and_two_codes():
    gold = [[span("diagnosis", 0, 5, code="J90"), span("diagnosis", 0, 5, code="J91.8")]]
    found = [[span("diagnosis", 0, 5, code="j90"), span("diagnosis", 9, 12, code="J90")]]

    assert entity_counts(gold, found) == {"diagnosis": Counts(1, 2, 1)}
    assert sum(map(compare_codes, gold, found), Counts()) == Counts(2, 1, 1)


def test_a_match_in_another_report_is_none():
    gold, found = [[span("finding", 0, 5, code="J90")], []], [[], [span("finding", 0, 5, code="J90")]]

    assert entity_counts(gold, found, lenient=True) == {"finding": Counts(1, 1, 0)}
    assert sum(map(compare_codes, gold, found), Counts()) == Counts(1, 1, 0)


def test_counts_add_up_and_give_zero_for_nothing():
    total = Counts(4, 1, 1) + Counts(0, 1, 0)

    assert (total.precision, total.recall, total.f1) == (0.5, 0.25, pytest.approx(1 / 3))
    assert (Counts().precision, Counts().recall, Counts().f1) == (0, 0, 0)


def test_linking_figures_come_from_ranks():
    found = evaluate_linking([1, 2, 5, 10, None])

    assert found.mentions == 5
    assert [found.accuracy.value, found.recall_at_5.value, found.mrr.value] == pytest.approx([0.2, 0.6, 0.36])
    assert evaluate_linking([]) == LinkingScores(0, None, None, None)
    assert (rank_of("j90", ["I10", "i10", "J90"]), rank_of("J90", ["I10"])) == (2, None)


edges = st.sampled_from([2, 4]).flatmap(
    lambda size: st.sets(st.integers(0, 12), min_size=size, max_size=size)
)
entities = st.sets(edges.map(lambda chosen: span("finding", *sorted(chosen))), min_size=1, max_size=4)


@given(entities, entities)
@settings(derandomize=True, deadline=None)
def test_lenient_credit_is_the_best_one_to_one_pairing(gold, found):
    few, many = sorted(
        (
            [{at for stretch in one.ranges for at in range(*stretch)} for one in side]
            for side in (gold, found)
        ),
        key=len,
    )
    best = max(
        sum(len(a & b) / len(a | b) for a, b in zip(few, order, strict=True))
        for order in permutations(many, len(few))
    )

    assert entity_counts([gold], [found], lenient=True)["finding"].correct == pytest.approx(best)
