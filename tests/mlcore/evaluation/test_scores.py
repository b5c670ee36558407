from dataclasses import astuple

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest, bootstrap
from sklearn.metrics import f1_score, precision_recall_fscore_support

from mlcore.evaluation import Estimate, Sample, evaluate
from mlcore.evaluation.scores import micro_f1
from mlcore.scheme import build_scheme, parse_scheme

SCHEME = parse_scheme("""
name: small
labels:
  - {key: effusion}
  - {key: nodule}
  - {key: surgery, kind: flag}
  - {key: side, kind: choice, options: [left, right]}
""")
POSITIVES = [
    ("effusion", "present"),
    ("nodule", "present"),
    ("surgery", "present"),
    ("side", "left"),
    ("side", "right"),
]


def draw(count, seed, wrong=0.3):
    """Gold with gaps, and a labeler that guesses some of its answers and skips a few."""
    random = np.random.default_rng(seed)

    def guess():
        return {
            label.key: label.states[random.integers(len(label.states))]
            for label in SCHEME.labels
            if random.random() < 0.9
        }

    gold = [guess() for _ in range(count)]
    return gold, [guess() if random.random() < wrong else dict(labels) for labels in gold]


def by_state(evaluation):
    return {(row.label, row.state): row for row in evaluation.states}


def indicators(gold, reports, cells):
    return np.array(
        [
            [key in truth and labels.get(key) == state for key, state in cells]
            for truth, labels in zip(gold, reports, strict=True)
        ]
    )


def effusions(*runs):
    """Gold and predictions from (count, gold state, predicted state)."""
    pairs = [({"effusion": true}, {"effusion": said}) for count, true, said in runs for _ in range(count)]
    return [true for true, _ in pairs], [said for _, said in pairs]


@settings(max_examples=8)
@given(st.integers(0, 1000), st.booleans())
def test_every_figure_equals_scikit_learns(seed, weighted):
    gold, said = draw(200, seed)
    weights = np.random.default_rng(seed).uniform(1, 20, 200) if weighted else None

    evaluation = evaluate(Sample.of(SCHEME, gold, said, weights=weights))

    def peer(cells, average):
        sides = indicators(gold, gold, cells), indicators(gold, said, cells)
        return precision_recall_fscore_support(*sides, average=average, sample_weight=weights)[:3]

    rows, overall = by_state(evaluation), evaluation.overall
    ours = [[figure.model.value for figure in (row.precision, row.recall, row.f1)] for row in rows.values()]
    assert pytest.approx(np.array(peer(list(rows), None))) == np.array(ours).T
    assert [row.examples for row in rows.values()] == list(indicators(gold, gold, list(rows)).sum(axis=0))
    micro = overall.micro_precision, overall.micro_recall, overall.micro_f1
    assert [figure.model.value for figure in micro] == pytest.approx(peer(POSITIVES, "micro"))
    assert overall.macro_f1.model.value == pytest.approx(peer(POSITIVES, "macro")[2])
    assert overall.positive_f1.model.value == pytest.approx(peer(POSITIVES[:3], "macro")[2])
    denials = [("effusion", "absent"), ("nodule", "absent")]
    assert overall.negative_f1.model.value == pytest.approx(peer(denials, "macro")[2])
    findings = [peer([(key, "present"), (key, "absent")], "weighted")[2] for key in ("effusion", "nodule")]
    flag = rows["surgery", "present"].f1.model.value
    assert overall.weighted_f1.model.value == pytest.approx(np.mean([*findings, flag]))


def test_the_interval_is_close_to_scipys_percentile_bootstrap():
    gold, said = effusions(
        (60, "present", "present"),
        (15, "present", "absent"),
        (10, "absent", "present"),
        (115, "absent", "absent"),
    )
    sides = [indicators(gold, side, POSITIVES[:1])[:, 0] for side in (gold, said)]

    def f1(true, given, axis):
        return 2 * (true & given).sum(axis) / (true.sum(axis) + given.sum(axis))

    peer = bootstrap(sides, f1, paired=True, method="percentile", random_state=0).confidence_interval
    ours = evaluate(Sample.of(SCHEME, gold, said)).overall.micro_f1.model

    assert ours.value == pytest.approx(f1_score(*sides))
    assert (ours.low, ours.high) == pytest.approx(tuple(peer), abs=0.01)


def test_about_95_in_100_intervals_hold_the_true_score():
    archive = Sample.of(SCHEME, *draw(10_000, 0))
    truth, random = micro_f1(archive).model.value, np.random.default_rng(1)

    samples = (random.integers(len(archive), size=150) for _ in range(300))
    estimates = [
        micro_f1(Sample(SCHEME, archive.gold[rows], archive.predicted[rows])).model for rows in samples
    ]

    assert 0.91 < np.mean([estimate.low <= truth <= estimate.high for estimate in estimates]) < 0.98


def test_a_seed_fixes_the_intervals():
    sample = Sample.of(SCHEME, *draw(100, 0))

    assert evaluate(sample, seed=1) == evaluate(sample, seed=1) != evaluate(sample, seed=2)
    assert micro_f1(sample) == evaluate(sample).overall.micro_f1


def test_repeating_each_patients_report_does_not_narrow_the_interval():
    gold, said = draw(100, 0)
    once = micro_f1(Sample.of(SCHEME, gold, said)).model

    repeated = micro_f1(
        Sample.of(SCHEME, gold * 4, said * 4, patients=[f"p{n}" for n in range(100)] * 4)
    ).model
    unknown = micro_f1(Sample.of(SCHEME, gold * 4, said * 4, patients=[""] * 400)).model

    assert repeated.margin == pytest.approx(once.margin)
    assert unknown.margin == pytest.approx(once.margin / 2, rel=0.15)


def test_the_forecast_of_more_readings_comes_true_beyond_a_thousand_patients():
    gold, said = draw(8000, 0)
    first = micro_f1(Sample.of(SCHEME, gold[:400], said[:400])).model

    needed = 400 + first.more_readings(400, margin=0.01)

    assert 2000 < needed < 8000
    assert micro_f1(Sample.of(SCHEME, gold[:needed], said[:needed])).model.margin == pytest.approx(
        0.01, rel=0.15
    )
    assert first.more_readings(400, margin=0.2) == 0


def test_a_paired_difference_shows_a_gain_that_overlapping_intervals_hide():
    gold, rules = draw(300, 0, wrong=0.5)

    f1 = evaluate(Sample.of(SCHEME, gold, gold[:20] + rules[20:], rules)).overall.micro_f1

    assert f1.model.low < f1.rules.high
    assert 0 < f1.difference.low < f1.difference.value == pytest.approx(f1.model.value - f1.rules.value)


def test_each_further_voter_gets_the_figures_that_it_would_get_as_the_rules():
    gold, said = draw(200, 0)
    rivals = {name: draw(200, 0, wrong)[1] for name, wrong in {"rules": 0.4, "llm": 0.1, "old": 0.8}.items()}
    further = {name: rivals[name] for name in ("llm", "old")}

    together = evaluate(Sample.of(SCHEME, gold, said, rivals["rules"], further=further)).overall

    for name, votes in rivals.items():
        alone = evaluate(Sample.of(SCHEME, gold, said, votes)).overall
        for measure in ("micro_f1", "micro_precision", "macro_f1", "weighted_f1"):
            ours, expected = getattr(together, measure).against(name), getattr(alone, measure)
            assert astuple(ours.estimate) == pytest.approx(astuple(expected.rules))
            assert astuple(ours.difference) == pytest.approx(astuple(expected.difference))


def test_an_abstention_is_a_miss_but_no_false_alarm_and_an_empty_answer_is_no_abstention():
    gold, said = effusions((20, "present", "present"))
    votes = said[:10] + [{}] * 5 + [{"effusion": None}] * 5

    evaluation = evaluate(Sample.of(SCHEME, gold, said, further={"shy": votes}))

    precision, recall = evaluation.overall.micro_precision, evaluation.overall.micro_recall
    assert [figure.against("shy").estimate.value for figure in (precision, recall)] == [1, 0.5]
    assert (recall.rules, evaluation.abstentions) == (None, [("shy", 0.25)])


@pytest.mark.parametrize("said", ["present", "absent"])
def test_four_examples_are_too_few_whether_all_are_found_or_none(said):
    evaluation = evaluate(
        Sample.of(SCHEME, *effusions((4, "present", said), (50, "unmentioned", "unmentioned")))
    )

    row = by_state(evaluation)["effusion", "present"]
    assert row.examples == 4
    assert row.precision.model is row.recall.model is row.f1.model is None
    assert evaluation.overall.micro_f1.model is evaluation.overall.macro_f1.model is None


def test_a_label_with_too_few_examples_counts_in_micro_but_not_in_macro():
    gold = [{"effusion": "present", "nodule": "absent"}] * 10 + [{"effusion": "absent", "nodule": "present"}]

    overall = evaluate(Sample.of(SCHEME, gold, [*gold[:10], {}])).overall

    assert (overall.macro_f1.model.value, overall.micro_f1.model.value) == (1, 20 / 21)


def test_ten_right_of_ten_is_not_called_certain():
    row = evaluate(Sample.of(SCHEME, *effusions((10, "present", "present")))).states[0]

    assert row.recall.model == Estimate(1, pytest.approx(binomtest(10, 10).proportion_ci().low), 1)
    assert row.f1.model.low == pytest.approx(0.8176, abs=1e-4)


def test_uncertain_counts_as_not_present_on_both_sides():
    runs = (
        (6, "present", "present"),
        (2, "present", "uncertain"),
        (4, "uncertain", "present"),
        (9, "uncertain", "absent"),
    )
    sample = Sample.of(SCHEME, *effusions(*runs))

    overall = evaluate(sample).overall

    assert (overall.micro_precision.model.value, overall.micro_recall.model.value) == (6 / 10, 6 / 8)
    assert sample.errors().sum() == 6


def test_a_parent_that_the_gold_only_implies_is_not_scored():
    tree = build_scheme(
        {"name": "tree", "labels": [{"key": "pleura"}, {"key": "effusion", "parent": "pleura"}]}
    )
    implied = [{"pleura": "present", "effusion": "present"}, {"effusion": "absent"}]
    asked = [*implied, {"pleura": "unmentioned", "effusion": "absent"}]

    assert evaluate(Sample.of(tree, implied, implied)).overall.labels == ["effusion"]
    assert evaluate(Sample.of(tree, asked, asked)).overall.labels == ["pleura", "effusion"]


def test_the_most_frequent_are_the_top_ten_present_with_the_top_ten_denied():
    wide = build_scheme({"name": "wide", "labels": [{"key": f"k{n}"} for n in range(14)]})
    gold = [{f"k{n}": "present" if row < 20 - n else "unmentioned" for n in range(14)} for row in range(30)]
    gold[-1]["k13"] = "absent"

    evaluation = evaluate(Sample.of(wide, gold, [labels | {"k11": "unmentioned"} for labels in gold]))

    assert evaluation.most_frequent.labels == [f"k{n}" for n in (*range(10), 13)]
    assert evaluation.most_frequent.macro_f1.model.value == 1
    assert evaluation.overall.macro_f1.model.value == pytest.approx(13 / 14)


def test_gold_that_writes_absent_for_silence_is_noticed():
    assert evaluate(Sample.of(SCHEME, *effusions((9, "absent", "unmentioned")))).absent_includes_silence
    assert not evaluate(Sample.of(SCHEME, *draw(50, 0))).absent_includes_silence


def test_no_reports_give_no_figures():
    evaluation = evaluate(Sample.of(SCHEME, [], [], []))

    assert (evaluation.states, evaluation.overall.micro_f1.model) == ([], None)


@pytest.mark.parametrize(("part", "whole"), [(0, 20), (3, 50), (5, 5)])
def test_a_share_has_wilsons_interval(part, whole):
    estimate = Estimate.of_share(part, whole)

    assert (estimate.low, estimate.high) == pytest.approx(
        tuple(binomtest(part, whole).proportion_ci(method="wilson"))
    )
    assert Estimate.of_share(0, 4) is None
