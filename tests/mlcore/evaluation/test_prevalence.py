from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binomtest

from benchmarks.prevalence.coverage import STUDIES, Study, measure, simulate
from mlcore.evaluation import NO, UNKNOWN, YES, Evidence, Lack, enlarge_in_groups, estimate_share


def evidence(*kinds):
    """Each kind is a count, the model's answer, the gold, a weight and a chance."""
    counts, *columns = zip(*kinds, strict=True)
    return Evidence.of(*(np.repeat(column, counts) for column in columns))


def test_the_estimate_corrects_the_models_count_by_its_misses_and_overcalls():
    blind = [(9, YES, YES, 100, 1), (1, YES, NO, 100, 1), (2, NO, YES, 100, 1), (88, NO, NO, 100, 1)]

    share = estimate_share(evidence(*blind, (900, YES, UNKNOWN, 0, 1), (9000, NO, UNKNOWN, 0, 1)))

    assert share.estimate.value == pytest.approx((11 + 900 * 0.9 + 9000 * 2 / 90) / 10_000)
    assert (share.size, share.flagged, share.blind, share.known_with) == (10_000, 910, 100, 11)


@pytest.mark.parametrize("found", [0, 3, 50, 100])
def test_without_a_model_the_interval_is_clopper_and_pearsons(found):
    blind = [(found, UNKNOWN, YES, 5000, 1), (100 - found, UNKNOWN, NO, 5000, 1)]

    it = estimate_share(evidence(*blind, (499_900, UNKNOWN, UNKNOWN, 0, 1))).estimate

    assert (it.low, it.high) == pytest.approx(binomtest(found, 100).proportion_ci(), abs=0.001)


def test_findings_that_were_sought_out_are_not_counted_twice():
    blind, unread = [(10, NO, YES, 10, 1), (90, NO, NO, 10, 1)], (850, NO, UNKNOWN, 0, 1)

    could_be_drawn = estimate_share(evidence(*blind, unread, (50, NO, YES, 0, 1))).estimate
    came_with_gold = estimate_share(evidence(*blind, unread, (50, NO, YES, 0, 0))).estimate

    assert (could_be_drawn.value, came_with_gold.value) == pytest.approx((0.1, 0.145))
    assert could_be_drawn.low == pytest.approx(0.06)


def test_there_is_no_figure_from_too_little_unless_the_gold_settles_it():
    few = evidence((19, NO, NO, 50, 1), (900, NO, UNKNOWN, 0, 1))
    beyond = evidence((50, NO, NO, 10, 1), (450, NO, UNKNOWN, 0, 1), (500, NO, UNKNOWN, 0, 0))
    nearly_read = estimate_share(evidence((10, NO, YES, 0, 0), (88, NO, NO, 0, 0), (2, NO, UNKNOWN, 0, 0)))

    assert [(it.estimate, it.lack) for it in map(estimate_share, (few, beyond))] == [
        (None, Lack.READINGS),
        (None, Lack.REACH),
    ]
    assert (nearly_read.estimate.low, nearly_read.estimate.high) == (0.1, 0.12)
    assert estimate_share(few.only(np.arange(0)), per_patient=True).estimate is None


def test_any_evidence_gives_limits_within_what_the_gold_proves():
    random = np.random.default_rng(0)
    for _ in range(300):
        size = random.integers(1, 300)
        predicted, gold = (
            random.choice([YES, NO, UNKNOWN], size, p=random.dirichlet([0.5] * 3)) for _ in "ab"
        )
        weights = random.choice([0, 1, 2.5, 40], size, p=random.dirichlet([0.5] * 4))
        given = Evidence.of(
            predicted, gold, weights, random.random(size) > 0.05, random.integers(0, size, size)
        )
        for share in estimate_share(given), estimate_share(given, per_patient=True):
            assert 0 <= share.more_for(0.02) <= share.size - share.known
            if it := share.estimate:
                least, most = share.known_with, share.known_with + share.size - share.known
                assert least / share.size <= it.low <= it.value <= it.high <= most / share.size


@pytest.mark.parametrize(
    "title",
    [
        "Rare, model finds 40%",
        "Weighted, common",
        "Four a patient, useless model",
        "Per patient",
        "Per patient, single reports drawn",
        "A group where the model is worse",
    ],
)
def test_the_intervals_cover_the_truth(title):
    outcome = measure(replace(STUDIES[title], reports=3000, chosen=100), studies=120, seed=0)

    assert outcome.with_figure > 110
    assert outcome.coverage >= 0.93


def test_a_good_model_narrows_the_interval_and_a_useless_one_costs_little():
    good, useless = (
        measure(STUDIES[f"Common{it}"], 40, 0) for it in (" (20%), good model", ", useless model")
    )

    assert good.width < 0.6 * good.width_alone
    assert useless.width < 1.05 * useless.width_alone


def test_the_readings_that_it_asks_for_give_about_the_margin_wanted():
    random, study = np.random.default_rng(0), Study(reports=20_000, sensitivity=0.7)

    def shares(it):
        return [estimate_share(simulate(it, random)[0]) for _ in range(15)]

    more = int(np.median([it.more_for(0.015) for it in shares(study)]))
    after = shares(replace(study, blind=study.blind + more))

    assert np.median([it.estimate.margin for it in after]) == pytest.approx(0.015, rel=0.15)


def test_a_draw_within_groups_takes_whole_patients_and_raises_only_that_groups_chances():
    patients, quotas = np.arange(60) // 3, [(np.arange(30), 2), (np.arange(30, 36), 9)]

    drawn, chances = enlarge_in_groups(
        quotas, patients, np.zeros(60), np.ones(60, bool), np.random.default_rng(0)
    )

    assert np.unique(patients[drawn], return_counts=True)[1].tolist() == [3] * 4
    assert chances == pytest.approx([0.2] * 30 + [1] * 6 + [0] * 24)
    assert chances.max() < 1
