"""Spans through training, the model folder, rounds and simulations."""

import json
import shutil
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from mlcore.classify.corpus import read_corpus
from mlcore.classify.splits import numbered
from mlcore.errors import Refusal
from mlcore.evaluation.entities import Counts, entity_counts
from mlcore.extract.model import Extraction, train_span_model
from mlcore.learners.model import load_model, train
from mlcore.loop.round import run_round
from mlcore.loop.settings import RECIPES, STRATEGIES, RoundSettings
from mlcore.loop.simulation import simulate
from mlcore.loop.validation import leave_one_site_out
from mlcore.predictions.labelling import label_with_model, label_with_rules
from mlcore.records import Record, Span
from mlcore.sampling.entities import take_for_entities
from mlcore.sampling.selection import Selection
from mlcore.scheme import build_scheme, load_scheme
from mlcore.synthetic import ultrasound_reports

SPANISH = load_scheme("radiology-entities-es")
MARKED = ultrasound_reports(200)


def with_gold(count):
    return [record if row < count else replace(record, spans=None) for row, record in enumerate(MARKED)]


def with_spans(scheme, *spans):
    return build_scheme(scheme.model_dump(by_alias=True) | {"spans": spans})


def marking(record, word, code=""):
    at = record.text.find(word)
    return replace(record, spans=() if at < 0 else (Span(((at, at + len(word)),), "finding", code),))


def f1(entities, rows):
    found = [[entity.span for entity in entities[row]] for row in rows]
    return sum(entity_counts([MARKED[row].spans for row in rows], found).values(), Counts()).f1


@pytest.fixture
def coded(archive, tmp_path):
    (tmp_path / "codes.csv").write_text("code,title\nJ90,Pleural effusion\nR91.1,Solid nodule\n")
    return with_spans(archive.scheme, {"key": "finding", "codes": str(tmp_path / "codes.csv")})


def test_a_scheme_without_labels_learns_from_marked_reports_and_audits_what_it_is_sure_of():
    first = run_round(SPANISH, with_gold(0), RoundSettings())
    second = run_round(SPANISH, with_gold(80), RoundSettings(), previous=first.model)

    assert 0.8 < f1(first.entities, range(80, 200)) < f1(second.entities, range(80, 200))
    assert second.training_ids == [record.id for record in MARKED[:80]]
    assert (first.automatic, second.reviews, second.movement) == ([], [], None)
    assert f1(second.entities, second.automatic) > f1(second.entities, range(80, 200))
    assert Counter(pick.reason for pick in second.picks)["audit"] == 2
    assert second.predictions.labels(0) == second.predictions.state_probabilities(0) == {}
    assert all(pick.row >= 80 for pick in second.picks)
    assert Counter(pick.reason for pick in second.picks)["random"] == 3
    sites = Counter(MARKED[pick.row].site for pick in second.picks)
    assert (sites.total(), max(sites.values()) - min(sites.values())) == (50, 1)


@pytest.mark.parametrize(
    "settings",
    [
        *(RoundSettings(size=500, strategy=name) for name in STRATEGIES),
        *(RoundSettings(size=500, recipe=name, ensemble=True) for name in RECIPES if name != "gan"),
    ],
)
def test_any_settings_queue_each_unread_text_once_without_labels(settings):
    records = with_gold(5)[:30]
    records += [replace(record, id=f"copy-{record.id}", spans=None) for record in records]

    picks = run_round(SPANISH, records, settings).picks

    assert sorted(records[pick.row].text for pick in picks) == sorted(it.text for it in records[5:30])


def test_unread_wording_is_queued_although_a_gazetteer_has_no_doubt_about_it():
    records = [Record(f"{n}", f"Hígado normal. Estudio {n}.") for n in range(100)]
    records[0] = replace(records[0], spans=(Span(((0, 6),), "anatomical_entity"),))
    for row in (40, 70):
        records[row] = Record(f"{row}", f"Hígado con neumobilia difusa. Estudio {row}.")

    (pick,) = run_round(SPANISH, records, RoundSettings(size=1)).picks

    assert (pick.row in (40, 70), pick.reason) == (True, "uncertain")


@pytest.mark.parametrize(
    ("by_disagreement", "expected"),
    [
        (True, {7: "disagreement", 1: "uncertain", 2: "uncertain", 3: "uncertain"}),
        (False, dict.fromkeys([1, 2, 3, 4], "uncertain")),
    ],
)
def test_doubt_and_disagreement_share_the_picks(by_disagreement, expected):
    corpus = read_corpus(SPANISH, [f"Estudio {n}." for n in range(20)])
    batch = Selection(corpus, np.zeros(20, dtype=int), np.ones(20, dtype=bool), numbered(corpus.texts))
    doubt, disagreement = np.zeros((2, 20), dtype=np.float32)
    doubt[1:5], disagreement[7] = [0.9, 0.8, 0.7, 0.6], 0.1
    found = [Extraction([], *pair) for pair in zip(doubt, disagreement, strict=True)]
    marked = np.empty(0, dtype=int)

    take_for_entities(batch, found, marked, 4, np.random.default_rng(0), by_disagreement=by_disagreement)

    assert {pick.row: pick.reason for pick in batch.picks} == expected


def test_gold_counts_for_what_it_has_and_the_batch_is_shared(archive, coded):
    records = archive.with_gold(60)
    records[60:90] = [marking(record, "hydrothorax", "J94.8") for record in records[60:90]]

    result = run_round(coded, records, RoundSettings())

    assert result.training_ids == [record.id for record in records[:90]]
    assert set(result.out_of_fold) == {record.id for record in records[:60]}
    row = next(row for row in range(90, 400) if "hydrothorax" in records[row].text)
    assert result.predictions.labels(row)["effusion"] == "present"
    assert "J94.8" in [entity.span.code for entity in result.entities[row]]
    assert min(pick.row for pick in result.picks) >= 90
    doubtful = Counter(
        bool(pick.labels) for pick in result.picks if pick.reason in ("uncertain", "disagreement")
    )
    assert min(doubtful[True], doubtful[False]) >= 20


def test_a_bilstm_round_keeps_labels_linear_and_its_folder_gives_the_same_entities(archive, tmp_path):
    scheme, records = with_spans(archive.scheme, {"key": "finding"}), archive.with_gold(8)[:20]
    records[:8] = [marking(record, "effusion") for record in records[:8]]

    result = run_round(scheme, records, RoundSettings(size=6, learner="bilstm-crf"))
    result.model.save(tmp_path / "model")
    loaded = load_model(tmp_path / "model")

    assert (loaded.newest.members[0].kind, loaded.span_model.tagger.kind) == ("linear", "bilstm-crf")
    assert any(result.entities[8:])
    assert loaded.find_entities([record.text for record in records]) == result.entities
    assert len(result.picks) == 6


def test_a_model_folder_stands_alone_and_is_checked(archive, coded, tmp_path):
    records = [marking(record, "hydrothorax", "J94.8") for record in archive.read[:40]]
    model = train(coded, records, RoundSettings())
    model.save(tmp_path / "first")
    folder = shutil.move(tmp_path / "first", tmp_path / "moved")
    (tmp_path / "codes.csv").unlink()
    report = [Record("1", "No hydrothorax.")]

    (labelled,) = label_with_model(load_model(folder), report)

    # Only a saved model has an identity.
    assert [labelled | {"model": None}] == list(label_with_model(model, report))
    assert [(it["ranges"], it["code"], it["state"]) for it in labelled["spans"]] == [
        ([[3, 14]], "J94.8", "absent")
    ]
    assert labelled["codes"] == [{"code": "J94.8", "spans": [[[3, 14]]]}]
    assert Path(load_scheme(folder / "scheme.yaml").spans[0].codes).is_file()
    files = [path for path in folder.rglob("*") if path.is_file()]
    assert not any(str(tmp_path).encode() in path.read_bytes() for path in files)
    name = next(
        it for it in json.loads((folder / "model.json").read_text())["files"] if it.startswith("spans/")
    )
    (folder / name).write_text("{}")
    with pytest.raises(Refusal, match="damaged"):
        load_model(folder)


def test_the_rules_alone_suggest_and_link_a_terminologys_titles(coded):
    (labelled,) = label_with_rules(
        coded, [Record("1", "Possible pleural effusion.")], train_span_model(coded)
    )

    assert labelled["text"] == "Possible pleural effusion."
    assert [(it["code"], it["state"]) for it in labelled["spans"]] == [("J90", "uncertain")]


def test_the_last_model_competes_whatever_became_of_the_span_types(archive, coded, tmp_path):
    records = archive.with_gold(120)
    train(coded, records, RoundSettings()).save(tmp_path / "last")
    scheme = with_spans(archive.scheme, {"key": "other"})

    result = run_round(scheme, records, RoundSettings(recipe="rules"), previous=load_model(tmp_path / "last"))

    assert "last" in result.model.sources.values()


def test_a_pinned_model_marks_the_types_that_it_knows_and_the_rules_mark_the_rest(archive):
    records = [marking(record, "Pacemaker") for record in archive.read[:40]] + [
        Record("x", "Pacemaker, 5 mm. Left.")
    ]
    old = with_spans(archive.scheme, {"key": "finding"}, {"key": "dropped", "terms": ["left"]})
    new = with_spans(archive.scheme, {"key": "finding"}, {"key": "size", "finds": "measurements"})

    def types(scheme):
        result = run_round(
            new, records, RoundSettings(), previous=train(scheme, records, RoundSettings()), pinned=True
        )
        return [entity.span.label for entity in result.entities[-1]]

    assert types(old) == ["finding", "size"]
    assert types(archive.scheme) == ["size"]


def test_a_simulation_scores_entities_where_there_are_no_labels():
    result = simulate(
        SPANISH, MARKED[:100], 60, ["mammobert"], 1, settings=RoundSettings(size=30), ablation=[1]
    )

    curve = result["curves"]["mammobert"]
    assert (result["scored"], result["test_reports"] in range(12, 30)) == ("entities", True)
    assert [point["readings"] for point in curve] == [0, 30, 60]
    assert result["rules"]["micro_f1"] == curve[0]["micro_f1"] < result["ablation"][0]["micro_f1"]


def test_holding_a_site_out_for_labels_needs_some():
    with pytest.raises(Refusal, match="the scheme has none"):
        leave_one_site_out(SPANISH, MARKED, RoundSettings())


@pytest.mark.parametrize("option", [{"learner": "bilstm-crf"}, {"focal_loss": True}, {"trials": 2}])
def test_tagger_settings_are_refused_without_span_types(archive, option):
    with pytest.raises(Refusal, match=r"is for entities.*or add span types"):
        train(archive.scheme, archive.read, RoundSettings(**option))


def test_options_without_an_effect_are_named():
    settings = RoundSettings(learner="bilstm-crf", focal_loss=True, vectors="words.vec", ensemble=True)

    assert [remark.split()[0] for remark in settings.idle_options(SPANISH)] == ["--ensemble", "--focal-loss"]
    assert RoundSettings().idle_options(SPANISH) == []
