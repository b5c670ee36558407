"""By simulation: an enlarged evaluation set, once weighted, gives the archive's own figures."""

import numpy as np
import pytest

from mlcore.evaluation import archive_weights, enlarge_evaluation_set, rule_findings
from mlcore.scheme import build_scheme

SIZE, RUNS = 4000, 300
SCHEME = build_scheme({"name": "three", "labels": [{"key": key} for key in ("common", "scarce", "rare")]})
_random = np.random.default_rng(0)
TRUE = _random.random((SIZE, 3)) < [0.3, 0.04, 0.01]
# The rules are worse on the rarer findings, so a sample that is rich in those understates them.
SAID = np.where(TRUE, _random.random((SIZE, 3)) < [0.95, 0.8, 0.7], _random.random((SIZE, 3)) < 0.012)
SITES = _random.choice(["north", "south", "west"], SIZE, p=[0.6, 0.3, 0.1])
FINDINGS = rule_findings(SCHEME, np.where(SAID, 0, 3))
# Two imports, sampled at different rates.
FIRST_CHANCES = np.where(np.arange(SIZE) < 3000, 0.04, 0.08)


def enlarged(seed, chances=FIRST_CHANCES, sizes=(100,)):
    random = np.random.default_rng(seed)
    first = random.random(SIZE) < chances
    is_in = first.copy()
    for size in sizes:
        drawn, chances = enlarge_evaluation_set(FINDINGS, SITES, chances, ~is_in, size, random)
        assert len(drawn) == size and not is_in[drawn].any()
        is_in[drawn] = True
    return first, is_in, chances


def micro_f1(rows, weights):
    true, said = TRUE[rows], SAID[rows]
    return 2 * weights @ (true & said).sum(axis=1) / (weights @ (true.sum(axis=1) + said.sum(axis=1)))


ARCHIVE_F1 = micro_f1(slice(None), np.ones(SIZE))


@pytest.mark.parametrize(
    ("first_chances", "sizes"),
    [(FIRST_CHANCES, [100]), (FIRST_CHANCES, [50, 50]), (np.zeros(SIZE), [300])],
    ids=["once", "twice", "from no set"],
)
def test_weighted_figures_are_the_archives_and_unweighted_ones_are_not(first_chances, sizes):
    weighted, plain, totals = [], [], []
    for seed in range(RUNS):
        _, is_in, chances = enlarged(seed, first_chances, sizes)
        weights = archive_weights(chances[is_in], np.ones(is_in.sum(), dtype=bool))
        weighted.append(micro_f1(is_in, weights))
        plain.append(micro_f1(is_in, np.ones(is_in.sum())))
        totals.append([weights.sum(), *weights @ TRUE[is_in]])

    assert np.mean(weighted) == pytest.approx(ARCHIVE_F1, abs=0.004)
    assert np.mean(totals, axis=0) == pytest.approx([SIZE, *TRUE.sum(axis=0)], rel=0.05)
    assert np.mean(plain) < ARCHIVE_F1 - 0.04


def test_each_report_is_drawn_as_often_as_its_stored_chance_says():
    runs = [enlarged(seed) for seed in range(RUNS)]

    often, stored = (np.mean([run[part] for run in runs], axis=0) for part in (1, 2))

    assert np.abs((often - stored) / np.sqrt(stored * (1 - stored) / RUNS)).max() < 5
    for finding in FINDINGS.T:
        assert often[finding].mean() == pytest.approx(stored[finding].mean(), rel=0.03)


@pytest.mark.parametrize("share_read", [0, 0.3])
def test_the_figures_hold_while_the_added_reports_wait_to_be_read(share_read):
    scores = []
    for seed in range(RUNS):
        first, is_in, chances = enlarged(seed)
        is_read = first | (is_in & (np.random.default_rng([seed, 1]).random(SIZE) < share_read))
        scores.append(micro_f1(is_read, archive_weights(chances[is_in], is_read[is_in])))

    assert np.mean(scores) == pytest.approx(ARCHIVE_F1, abs=0.008)


def test_rare_findings_get_the_readings_and_each_site_its_share():
    first, is_in, _ = enlarged(0)
    added = is_in & ~first

    assert SAID[added][:, 1:].any(axis=1).all()
    assert SAID[is_in, 2].sum() > 8 * SAID[:, 2] @ FIRST_CHANCES
    for site in ("north", "south", "west"):
        among_rare = np.mean(SITES[SAID[:, 2] & ~first] == site)
        assert abs((SITES[added & SAID[:, 2]] == site).sum() - among_rare * SAID[added, 2].sum()) <= 1


def test_asking_for_more_than_there_are_takes_them_all_with_certainty():
    drawn, chances = enlarge_evaluation_set(
        FINDINGS[:30], SITES[:30], FIRST_CHANCES[:30], np.ones(30, dtype=bool), 99, _random
    )

    assert list(drawn) == list(range(30))
    assert chances == pytest.approx(1)
