import krippendorff
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from mlcore.annotation import NOT_ASSESSED
from mlcore.evaluation import Estimate, measure_agreement, measure_limits

seeds = st.integers(0, 10_000)


def panel(seed, reports=80, readers=2, missing=0.0):
    """Readers who give the true one of three states, or at times a random one."""
    rng, shape = np.random.default_rng(seed), (reports, readers)
    truth = rng.choice(3, (reports, 1), p=[0.6, 0.3, 0.1])
    answers = np.where(rng.random(shape) < 0.3, rng.integers(3, size=shape), truth)
    return np.where(rng.random(shape) < missing, NOT_ASSESSED, answers).astype(np.int16)


@given(seeds)
def test_one_pair_gets_scikit_learns_kappa(seed):
    answers = panel(seed, missing=0.1)
    both = answers[(answers != NOT_ASSESSED).all(axis=1)]
    found = measure_agreement(answers)
    assert (found.method, found.reports) == ("kappa", len(both))
    assert found.value == pytest.approx(cohen_kappa_score(*both.T))
    assert found.differing == (both[:, 0] != both[:, 1]).sum()


@given(seeds, st.integers(3, 6), st.sampled_from([0, 0.2, 0.4]))
def test_more_or_varying_readers_get_the_krippendorff_packages_alpha(seed, readers, missing):
    answers = panel(seed, readers=readers, missing=missing)
    expected = krippendorff.alpha(
        np.where(answers == NOT_ASSESSED, np.nan, answers).T, level_of_measurement="nominal"
    )
    found = measure_agreement(answers)
    assert (found.method, found.value) == ("alpha", pytest.approx(expected))


def test_a_reader_with_nobody_to_compare_leaves_a_pair_a_pair():
    pair = panel(0)
    three = np.full((81, 3), NOT_ASSESSED, np.int16)
    three[:80, :2], three[80, 2] = pair, 1
    assert measure_agreement(three) == measure_agreement(pair)


@pytest.mark.parametrize("readers", [2, 3])
def test_the_interval_holds_the_true_value_about_95_times_in_100(readers):
    truth = measure_agreement(panel(999, 200_000, readers)).value
    intervals = [measure_agreement(panel(seed, 150, readers)).interval for seed in range(300)]
    assert 0.91 <= np.mean([low <= truth <= high for low, high in intervals]) <= 0.98


@pytest.mark.parametrize(
    "rows",
    [[], [[0, NOT_ASSESSED]] * 50, [[0, 0]] * 50, [[0, 0]] * 50 + [[1, 1]] * 4, [[0, 1], [1, 0], [2, 2]] * 3],
)
def test_too_few_reports_or_examples_give_no_figure(rows):
    assert measure_agreement(np.array(rows, np.int16).reshape(-1, 2)).value is None


def test_full_agreement_claims_no_interval():
    found = measure_agreement(np.array([[0, 0]] * 10 + [[1, 1]] * 5, np.int16))
    assert (found.value, found.interval, found.examples) == (1, None, 5)


def test_the_interval_of_a_difference_holds_the_true_one_about_95_times_in_100():
    rng = np.random.default_rng(0)
    draws = zip(rng.binomial(180, 0.8, 2000), rng.binomial(20, 0.6, 2000), strict=True)
    gaps = [Estimate.of_share(shown, 180).less(Estimate.of_share(hidden, 20)) for shown, hidden in draws]
    assert 0.93 <= np.mean([gap.low <= 0.2 <= gap.high for gap in gaps]) <= 0.97


@given(seeds)
def test_ordered_states_get_linear_weights_even_across_a_state_that_nobody_chose(seed):
    pair, three = (np.array([0, 1, 3], np.int16)[panel(seed, readers=count)] for count in (2, 3))

    kappa = cohen_kappa_score(*pair.T, labels=range(4), weights="linear")
    alpha = krippendorff.alpha(three.T, level_of_measurement=lambda one, other, **_: abs(one - other))

    assert measure_agreement(pair, ordered=True).value == pytest.approx(kappa)
    assert measure_agreement(three, ordered=True).value == pytest.approx(alpha)


def test_one_pairs_limits_lie_around_their_mean_difference():
    differences = [0, 2] * 5
    values = np.array([[10 + it, np.nan, 10] for it in differences] + [[np.nan, 7, np.nan]])

    found, reach = measure_limits(values), 1.96 * (10 / 9) ** 0.5

    assert (found.cases, found.differing, found.bias) == (10, 5, 1)
    assert found.limits == pytest.approx((1 - reach, 1 + reach))
    assert measure_limits(values[1:]).limits is None


def test_varying_readers_limits_hold_95_percent_of_their_differences():
    rng = np.random.default_rng(0)
    values = rng.uniform(4, 30, (3000, 1)) + rng.normal(0, 1.5, (3000, 3))
    values[np.arange(3000), rng.integers(3, size=3000)] = np.nan

    found = measure_limits(values)

    differences = np.nanmax(values, axis=1) - np.nanmin(values, axis=1)
    assert (found.bias, found.limits[0]) == (None, -found.limits[1])
    assert (differences < found.limits[1]).mean() == pytest.approx(0.95, abs=0.01)
