"""`evaluate` on spans and codes. These tests have no database, so any use of one would fail them."""

import json
from dataclasses import replace

import pytest
from django.core.management import CommandError, call_command

from mlcore.formats import WRITERS, ExportLayout, record_json
from tests.support import graphs

SCHEME = "name: coded\nspans: [{key: finding, terms: [effusion], codes: codes.csv}]\n"
LABELS = "labels: [{key: effusion, terms: [effusion]}]\n"


def finding(start, end, code):
    return {"label": "finding", "ranges": [[start, end]], "code": code}


GOLD = [{"id": f"e{n}", "text": f"Small effusion {n}.", "spans": [finding(6, 14, "J90")]} for n in range(6)]
GOLD += [{"id": f"g{n}", "text": f"A granulomas {n}.", "spans": [finding(2, 12, "J84")]} for n in range(4)]
# Every effusion, and half the characters of every granuloma.
SAID = [row | {"spans": [finding(6, 14, "j90")]} for row in GOLD[:6]]
SAID += [row | {"spans": [finding(2, 7, "J84")]} for row in GOLD[6:]]


@pytest.fixture
def command(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "codes.csv").write_text("code,title\nJ90,Pleural effusion\nJ84,Lung disease\n")

    def run(*arguments, scheme=SCHEME, **files):
        (tmp_path / "scheme.yaml").write_text(scheme)
        for name, rows in files.items():
            (tmp_path / f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        call_command(*arguments)
        return capsys.readouterr()

    return run


@pytest.fixture
def evaluate(command):
    def run(gold, said, *options, scheme=SCHEME):
        arguments = "evaluate", "gold.jsonl", "said.jsonl", "--scheme=scheme.yaml", *options
        return command(*arguments, scheme=scheme, gold=gold, said=said)

    return run


def without_texts(rows):
    return [{key: value for key, value in row.items() if key != "text"} for row in rows]


def test_entities_and_codes_are_scored_with_or_without_the_predictions_texts(evaluate):
    out = evaluate(GOLD, SAID, "--json").out

    scored = json.loads(out)["entities"]
    exact, lenient = (scored["types"]["finding"][name]["f1"] for name in ("exact", "lenient"))
    assert [it["value"] for it in (exact["model"], lenient["model"], exact["rules"])] == [0.6, 0.8, 0.75]
    assert scored["codes"]["f1"]["model"]["value"] == 1
    assert evaluate(GOLD[::-1], without_texts(SAID), "--json").out == out
    text = evaluate(GOLD, SAID).out
    assert all(words in text for words in ("0.600 (", "0.800 (", "Of a report")) and "Micro" not in text


def test_labels_and_spans_are_each_scored_where_both_files_have_them(evaluate):
    present = {"labels": {"effusion": "present"}}
    gold = [*(row | present for row in GOLD[:6]), *GOLD[6:], {"id": "l", "text": "Effusion.", **present}]
    said = [*(row | present for row in SAID[1:]), {"id": "e0", "text": GOLD[0]["text"], **present}, gold[-1]]

    scored = json.loads(evaluate(gold, said, "--json", scheme=SCHEME + LABELS).out)

    assert (scored["reports"], scored["entities"]["reports"], scored["missing"]) == (7, 9, ["e0"])


def test_a_models_output_and_its_linking_are_scored(command, evaluate):
    command("train", "--scheme=scheme.yaml", "known.jsonl", "--out=model", known=GOLD[:6])
    labelled = command("label", "--model=model", "gold.jsonl", gold=GOLD).out

    out = evaluate(GOLD, map(json.loads, labelled.splitlines()), "--model=model", "--json").out

    scored = json.loads(out)
    assert scored["entities"]["codes"]["correct"] == 6
    assert (scored["linking"]["mentions"], scored["linking"]["accuracy"]["value"]) == (10, 0.6)
    assert "Recall at 5" in evaluate(GOLD, SAID, "--model=model").out


@pytest.mark.parametrize(
    ("gold", "said", "cause"),
    [
        (GOLD, [row | {"text": "The " + row["text"]} for row in SAID], "another text .* the id 'e0'"),
        (GOLD, [{"id": "e0", "text": GOLD[0]["text"]}], "has spans for none of the gold's ids"),
        (GOLD, [], "holds no reports"),
        (without_texts(GOLD), SAID, "holds no spans.*need their texts"),
        (GOLD, [{"id": "e0", "spans": [{"label": "organ", "ranges": [[0, 1]]}]}] * 2, "no span type"),
        (GOLD, without_texts([*SAID, SAID[0] | {"spans": []}]), "set of spans"),
    ],
)
def test_files_that_cannot_be_compared_are_refused(evaluate, gold, said, cause):
    with pytest.raises(CommandError, match=cause):
        evaluate(gold, said)


def test_a_span_outside_its_text_is_named(evaluate):
    assert "Faulty spans: 1." in evaluate(GOLD, [SAID[0] | {"spans": [finding(6, 99, "")]}, *SAID[1:]]).err


def test_the_rules_are_what_label_gives_with_the_scheme(command, evaluate):
    text = "Old lung disease {}."
    gold = GOLD + [
        {"id": f"d{n}", "text": text.format(n), "spans": [finding(4, 16, "J84")]} for n in range(2)
    ]
    labelled = command("label", "--scheme=scheme.yaml", "gold.jsonl", gold=gold).out

    out = evaluate(gold, map(json.loads, labelled.splitlines()), "--json").out

    f1 = json.loads(out)["entities"]["overall"]["exact"]["f1"]
    assert (f1["rules"]["value"], f1["difference"]["value"]) == (0.8, 0)


def test_a_scheme_with_only_labels_passes_over_spans_and_one_with_only_spans_over_labels(evaluate):
    both = [row | {"labels": {"effusion": "present"}} for row in GOLD]

    assert "Faulty" not in evaluate(both, both, scheme=f"name: plain\n{LABELS}").err
    assert evaluate(both, both).out == evaluate(GOLD, GOLD).out


def test_relations_and_states_are_scored_with_or_without_the_predictions_texts(evaluate):
    scheme, records = f"name: graph{graphs.TYPES}", graphs.reports("r", 25)
    # Ten links are right, five are missed with their entity, and no state is wrong.
    found = [replace(it, spans=(), relations=()) if "granuloma" in it.text else it for it in records]
    gold, said = ([record_json(it) for it in side] for side in (records, found))

    out = evaluate(gold, said, "--json", scheme=scheme).out

    scored = json.loads(out)
    links, states = scored["relations"]["types"]["at"], scored["entities"]["states"]["overall"]["f1"]
    figures = links["from_text"]["f1"], links["given_entities"]["f1"], states
    assert [(it["model"]["value"], it["rules"]["value"]) for it in figures] == [
        (20 / 25, 10 / 25),
        (1, 0.5),
        (1, 25 / 30),
    ]
    assert evaluate(gold, without_texts(said), "--json", scheme=scheme).out == out
    text = evaluate(gold, said, scheme=scheme).out
    assert all(words in text for words in ("Relations, from text", "given entities", "All states"))
    unlinked = evaluate(gold, [record_json(replace(it, relations=None)) for it in found], scheme=scheme)
    assert "Not scored for relations" in unlinked.err and "Relations," not in unlinked.out


def test_a_brat_corpus_may_be_the_gold(command, tmp_path):
    rows = [record_json(it) for it in graphs.reports("r", 5)]
    with (tmp_path / "gold.zip").open("wb") as out:
        WRITERS["brat"].write(rows, out, ExportLayout(graphs.GRAPH, ("spans", "relations"), by_people=True))

    arguments = "evaluate", "gold.zip", "said.jsonl", "--scheme=scheme.yaml", "--json"
    scored = json.loads(command(*arguments, scheme=f"name: graph{graphs.TYPES}", said=rows).out)

    assert scored["relations"]["reports"] == 5
