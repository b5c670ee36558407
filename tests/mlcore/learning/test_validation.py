import json
from dataclasses import replace

import pytest

from mlcore.errors import Refusal
from mlcore.loop.round import run_round
from mlcore.loop.settings import RoundSettings
from mlcore.loop.simulation import simulate
from mlcore.loop.stopping import stopped_helping
from mlcore.loop.validation import held_out_site, leave_one_site_out


def test_a_held_out_site_teaches_nothing_about_its_own_wording(archive):
    records = [
        replace(record, text=record.text.replace("Pacemaker in place", "Stimulator seen"))
        if record.site == "south"
        else record
        for record in archive.read[:200]
    ]
    answers = leave_one_site_out(archive.scheme, records, RoundSettings())

    assert set(answers["south"]) == {record.id for record in records if record.site == "south"}
    assert {labels["device"] for labels in answers["south"].values()} == {"absent"}
    assert {labels["device"] for labels in answers["east"].values()} == {"absent", "present"}
    assert held_out_site(archive.scheme, records, RoundSettings(), "east") == answers["east"]


def test_holding_out_an_unknown_or_the_only_site_is_refused(archive):
    with pytest.raises(Refusal, match="east, north, south"):
        held_out_site(archive.scheme, archive.read, RoundSettings(), "west")
    with pytest.raises(Refusal, match="two sites"):
        leave_one_site_out(archive.scheme, archive.read[:1], RoundSettings())


def test_rounds_stop_helping_once_new_gold_changes_nothing(archive):
    model, movements, verdicts = None, [], []
    for gold in (0, 60, 120, 120, 180, 240):
        result = run_round(
            archive.scheme, archive.with_gold(gold), RoundSettings(), previous=model, random_gold={"r1"}
        )
        model = result.model
        movements.append(json.loads(json.dumps(result.movement)))
        verdicts.append(stopped_helping(movements))

    assert verdicts[:4] == [False] * 4
    assert verdicts[-1]
    assert [movement["readings"] for movement in movements[1:]] == [60, 60, 0, 60, 60]
    assert movements[1]["fixed"] > 20
    assert movements[-1]["random_answers"] == len(archive.read[1].labels)


def test_a_simulation_spends_its_budget_and_starts_at_the_rules(archive):
    report = simulate(archive.scheme, archive.read, 70, seeds=1, ablation=[0.25, 1.0])

    assert json.loads(json.dumps(report)) == report
    for curve in (report["curves"]["mammobert"], report["curves"]["random"]):
        assert [point["readings"] for point in curve] == [0, 50, 70]
        assert curve[0]["micro_f1"] == report["rules"]["micro_f1"] < curve[-1]["micro_f1"]
    quarter, whole = (point["readings"] for point in report["ablation"])
    assert whole == 400 - report["test_reports"]
    assert quarter == pytest.approx(whole / 4, abs=10)


def test_a_simulation_without_labels_is_refused(archive):
    with pytest.raises(Refusal, match="needs labelled reports"):
        simulate(archive.scheme, archive.with_gold(0), 50)
