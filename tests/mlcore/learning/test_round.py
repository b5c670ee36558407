import subprocess
import sys
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from mlcore.errors import Refusal
from mlcore.loop.round import run_round
from mlcore.loop.settings import STRATEGIES, RoundSettings
from mlcore.records import Record
from mlcore.scheme import parse_scheme, propagate


@pytest.fixture(scope="module")
def result(archive):
    return run_round(archive.scheme, archive.with_gold(120), RoundSettings())


def test_the_model_labels_unread_reports_better_than_the_rules(archive, result):
    unread = range(120, 400)
    by_model = sum(result.predictions.labels(row) == archive.read[row].labels for row in unread)
    by_rules = sum(result.predictions.rule_labels(row) == archive.read[row].labels for row in unread)
    assert by_model >= 0.98 * len(unread)
    assert by_rules < 0.4 * len(unread)


def test_predictions_obey_the_tree_and_each_labels_probabilities_sum_to_one(archive, result):
    for row in range(400):
        labels = result.predictions.labels(row)
        assert propagate(archive.scheme, labels) == labels
        assert ("side" in labels) == (labels["surgery"] == "present")
        for states in result.predictions.state_probabilities(row).values():
            assert sum(states.values()) == pytest.approx(1, abs=1e-4)


def test_automatic_labels_are_unread_reports_where_model_and_rules_agree(result):
    assert result.automatic
    for row in result.automatic:
        assert row >= 120
        assert result.predictions.labels(row) == result.predictions.rule_labels(row)


def test_every_training_report_has_an_out_of_fold_answer(result):
    assert result.training_ids == [f"r{number}" for number in range(120)] == list(result.out_of_fold)


def test_wording_that_the_rules_lack_is_suggested_as_a_term(result):
    assert result.suggested_terms["effusion"] == ["hydrothorax"]
    assert "nodule" not in result.suggested_terms


def test_a_batch_has_blind_shares_last_and_is_even_over_sites(archive):
    picks = run_round(archive.scheme, archive.with_gold(60), RoundSettings()).picks
    assert [pick.reason for pick in picks[-5:]] == ["random"] * 3 + ["audit"] * 2
    sites = Counter(archive.read[pick.row].site for pick in picks)
    assert len(sites) == 3
    assert max(sites.values()) - min(sites.values()) <= 1


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_no_text_is_picked_twice_or_when_it_is_read_or_queued(archive, strategy):
    records = archive.with_gold(20)[:60]
    records += [replace(record, id=f"copy-{record.id}", labels=None) for record in records]
    settings = RoundSettings(size=100, strategy=strategy)

    picks = run_round(archive.scheme, records, settings, unavailable={"r20", "r21"}).picks

    assert sorted(records[pick.row].text for pick in picks) == sorted(
        record.text for record in records[22:60]
    )


def test_the_same_seed_gives_the_same_round_and_another_seed_another(archive, result):
    again, other = (
        run_round(archive.scheme, archive.with_gold(120), RoundSettings(seed=seed)) for seed in (0, 1)
    )
    assert again.picks == result.picks != other.picks
    assert np.array_equal(again.predictions.probabilities, result.predictions.probabilities)


def test_without_gold_the_rules_keep_every_label(archive):
    result = run_round(archive.scheme, archive.with_gold(0), RoundSettings(size=10))
    assert set(result.model.sources.values()) == {"rules"}
    assert np.array_equal(result.predictions.states, result.predictions.rule_states)
    assert len(result.picks) == 10
    assert not result.automatic, "nothing is known yet about the label without terms"


@pytest.mark.parametrize(("reports", "gold"), [(0, 0), (1, 0), (1, 1), (2, 1), (3, 3)])
def test_a_round_works_on_a_tiny_archive(archive, reports, gold):
    result = run_round(archive.scheme, archive.with_gold(gold)[:reports], RoundSettings())
    assert (len(result.predictions), len(result.picks)) == (reports, reports - gold)


def test_reports_with_nothing_to_read_and_gold_of_an_older_scheme_do_no_harm(archive):
    records = [
        Record("a", "INDICATION: cough", labels={"removed": "present"}),
        Record("b", "...", labels={"nodule": "unmentioned", "side": "no such option"}),
        Record("c", "HISTORY: none"),
    ]
    result = run_round(archive.scheme, records, RoundSettings())
    assert result.training_ids == ["b"]
    assert result.predictions.labels(2) == archive.scheme.defaults()


def test_a_rare_label_is_hunted_for():
    scheme = parse_scheme("name: s\nlabels: [{key: effusion, terms: [effusion]}, {key: mass, terms: [mass]}]")
    records = [Record(f"{number}", f"Possible effusion {number}.") for number in range(100)]
    picks = run_round(scheme, [*records, Record("rare", "Large mass.")], RoundSettings(size=30)).picks
    assert next(pick for pick in picks if pick.row == 100).reason in ("rare", "audit")


def test_reports_where_the_rules_found_nothing_are_read_too():
    scheme = parse_scheme("name: s\nlabels: [{key: effusion, terms: [effusion]}]")
    texts = [f"{text} {number}." for text in ("Possible effusion", "Fluid level") for number in range(200)]
    picks = run_round(scheme, [Record(text, text) for text in texts], RoundSettings()).picks
    assert sum(pick.row >= 200 for pick in picks) >= 15


def test_a_slip_in_the_gold_is_sent_back_once(archive):
    records = archive.with_gold(200)
    row = next(row for row, record in enumerate(records) if "New solid nodule" in record.text)
    records[row] = replace(records[row], labels=records[row].labels | {"nodule": "absent"})

    (review,) = run_round(archive.scheme, records, RoundSettings()).reviews
    again = run_round(archive.scheme, records, RoundSettings(), reviewed={records[row].id})

    assert (review.row, review.reason, review.labels) == (row, "review", ("nodule",))
    assert not again.reviews


def test_a_pinned_model_of_an_older_scheme_keeps_its_labels_and_the_rules_answer_new_ones(archive, result):
    newer = parse_scheme("name: s\nlabels: [{key: film, terms: [film]}, {key: device, kind: flag}]")

    pinned = run_round(newer, archive.with_gold(130), RoundSettings(), previous=result.model, pinned=True)

    assert pinned.model is result.model
    for row in range(400):
        assert pinned.predictions.labels(row) == {
            "film": "present",
            "device": result.predictions.labels(row)["device"],
        }


def test_a_worse_model_does_not_replace_the_last_one(archive, result):
    worse = run_round(
        archive.scheme, archive.with_gold(150), RoundSettings(recipe="rules"), previous=result.model
    )
    assert worse.model.sources["device"] == worse.model.sources["nodule"] == "last"
    assert np.array_equal(worse.predictions.states, result.predictions.states)


@pytest.mark.parametrize(
    "bad", [{"size": -1}, {"strategy": "best"}, {"learner": ""}, {"recipe": "x"}, {"seed": -1}]
)
def test_bad_settings_are_refused(bad):
    with pytest.raises(Refusal, match=r"Use one of|Give"):
        RoundSettings(**bad)


def test_settings_load_no_learning_library_and_a_linear_round_no_torch():
    program = """
import sys
from mlcore.loop import settings, stopping
assert not {"numpy", "sklearn", "modAL"} & set(sys.modules)
from mlcore.loop.round import run_round
from mlcore.records import Record
from mlcore.scheme import load_scheme
run_round(load_scheme("chest-xray-en"), [Record("1", "Effusion.")], settings.RoundSettings(size=1))
from mlcore.sampling import uncertainty
assert uncertainty._modal.cache_info().currsize and "torch" not in sys.modules
"""
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
