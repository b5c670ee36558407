"""`evaluate` and `simulate`. These tests have no database, so any use of one would fail them."""

import json
from dataclasses import replace

import pytest
from django.core.management import CommandError, call_command

from mlcore.formats import record_json
from mlcore.synthetic import chest_xray_reports

GOLD = [
    {"id": f"{n:03}", "text": text, "labels": {"effusion": state}}
    for n, (text, state) in enumerate(
        [("Small effusion.", "present")] * 6 + [("Wet.", "present")] * 4 + [("No effusion.", "absent")] * 5
    )
]
SAID = [{"id": row["id"], "labels": {"effusion": "present"}} for row in GOLD]


@pytest.fixture
def file(tmp_path):
    def write(name, rows):
        (tmp_path / name).write_text("".join(json.dumps(row) + "\n" for row in rows))
        return str(tmp_path / name)

    return write


@pytest.fixture
def evaluate(file, capsys):
    def run(gold, said, *options):
        paths = file("gold.jsonl", gold), said if isinstance(said, str) else file("said.jsonl", said)
        call_command("evaluate", *paths, "--scheme", "chest-xray-en", *options)
        return capsys.readouterr()

    return run


def test_files_are_joined_by_id_whatever_their_order_and_format(evaluate, tmp_path):
    table = tmp_path / "said.csv"
    table.write_text("id;Effusion\n" + "".join(f"{row['id']};1\n" for row in SAID))

    out = evaluate(GOLD, SAID, "--json").out

    f1 = json.loads(out)["overall"]["micro_f1"]
    assert [f1[side]["value"] for side in ("model", "rules", "difference")] == pytest.approx(
        [0.8, 0.75, 0.05]
    )
    assert (
        evaluate(
            GOLD[::-1], [*SAID[5:], {"id": "other", "labels": {"mass": "present"}}, *SAID[:5]], "--json"
        ).out
        == out
    )
    assert evaluate(GOLD, str(table), "--json").out == out


def test_ids_without_a_prediction_are_named_and_left_out(evaluate):
    out, err = evaluate(GOLD, SAID[2:], "--json")

    assert (json.loads(out)["reports"], json.loads(out)["missing"]) == (13, ["000", "001"])
    assert "no prediction (2): 000, 001" in err


def test_gold_without_texts_is_scored_without_the_rules(evaluate):
    out = evaluate([{"id": row["id"], "labels": row["labels"]} for row in GOLD], SAID).out

    assert "0.800 (" in out and "too few" in out and "Rules" not in out
    assert "+0.050 (" in evaluate(GOLD, SAID).out


def test_a_label_that_is_never_predicted_is_named(evaluate):
    assert (
        "counts as missed: effusion."
        in evaluate(GOLD, [row | {"labels": {"fracture": "absent"}} for row in SAID]).err
    )


@pytest.mark.parametrize(
    ("gold", "said", "cause"),
    [
        (
            GOLD,
            [{"id": "other", "labels": {"effusion": "present"}}],
            "none of the gold's ids: 000, .* and 5 more",
        ),
        (GOLD, [], "none of the gold's ids"),
        ([{"id": "000", "text": "Clear."}], SAID, "holds no labels"),
        (GOLD, [{"id": "000", "labels": {"effusion": "maybe"}}], "not a state of 'effusion'"),
    ],
)
def test_files_that_cannot_be_compared_are_refused(evaluate, gold, said, cause):
    with pytest.raises(CommandError, match=cause):
        evaluate(gold, said)


def test_simulate_gives_a_curve_for_each_strategy_and_the_ablation(file, capsys):
    reports = [replace(one, patient="") for one in chest_xray_reports(80, distinct=True)]
    common = ["simulate", file("all.jsonl", map(record_json, reports)), "--scheme=chest-xray-en", "--seeds=1"]

    call_command(
        *common,
        "--budget=15",
        "--size=10",
        "--strategy",
        "margin",
        "--strategy",
        "random",
        "--no-ablation",
        "--json",
    )
    curves = json.loads(capsys.readouterr().out)["curves"]
    call_command(*common, "--budget=5", "--strategy=entropy")
    text = capsys.readouterr().out

    assert {name: [point["readings"] for point in curve] for name, curve in curves.items()} == {
        "margin": [0, 10, 15],
        "random": [0, 10, 15],
    }
    assert "entropy" in text and "100%" in text
    with pytest.raises(CommandError, match="1 or more"):
        call_command(*common, "--budget=0")
