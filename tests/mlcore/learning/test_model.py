import json
from dataclasses import replace

import numpy as np
import pytest

from mlcore.annotation.encoding import LabelEncoder
from mlcore.classify.corpus import read_corpus
from mlcore.classify.ensemble import calibrate
from mlcore.errors import Refusal
from mlcore.learners.model import load_model, train
from mlcore.loop.round import run_round
from mlcore.loop.settings import RoundSettings
from mlcore.records import TEST, Record
from mlcore.scheme import parse_scheme


@pytest.fixture(scope="module")
def model(archive):
    return train(archive.scheme, archive.with_gold(120), RoundSettings(ensemble=True))


@pytest.fixture
def folder(model, tmp_path):
    model.save(tmp_path / "model")
    return tmp_path / "model"


@pytest.mark.parametrize(
    ("text", "key", "state"),
    [
        ("An old calcified nodule at the base.", "nodule", "absent"),
        ("A solid nodule.", "nodule", "present"),
        ("Pacemaker in place.", "device", "present"),
        ("There is no pacemaker in place.", "device", "absent"),
        ("There is a hydrothorax.", "pleura", "present"),
        ("Status after right lobectomy.", "side", "right"),
        ("Sarcoidosis.", "never", "present"),
        ("The lungs are clear. " * 3000 + "Pacemaker in place.", "device", "present"),
    ],
    ids=lambda value: value[:30],
)
def test_the_model_learns_what_the_rules_get_wrong_and_keeps_the_rest(model, text, key, state):
    assert model.predict([text]).labels(0)[key] == state


def test_rules_that_make_no_mistake_keep_their_label(archive):
    records = [replace(record, labels={"surgery": record.labels["surgery"]}) for record in archive.read[:80]]
    assert set(train(archive.scheme, records, RoundSettings()).sources.values()) == {"rules"}


def test_a_label_that_was_not_assessed_is_not_learned_as_absent(archive):
    records = archive.read[:40] + [
        replace(record, labels={"nodule": record.labels["nodule"]}) for record in archive.read[40:]
    ]
    model = train(archive.scheme, records, RoundSettings())
    assert model.predict(["Pacemaker in place."]).labels(0)["device"] == "present"


def test_gold_that_says_absent_for_unmentioned_is_followed_after_a_few_readings(archive):
    records = archive.with_gold(0)
    for row, record in enumerate(archive.read[:30]):
        state = "present" if record.labels["effusion"] == "present" else "absent"
        records[row] = replace(record, labels={"effusion": state})
    predictions = train(archive.scheme, records, RoundSettings()).predict(["Clear.", "Small effusion."])
    assert [predictions.labels(row)["effusion"] for row in (0, 1)] == ["absent", "present"]


def test_another_form_of_a_labels_name_is_learned_from_other_labels():
    forms = {"fibrosis": "Fibrotic", "atelectasis": "Atelectatic", "emphysema": "Emphysematous"}
    scheme = parse_scheme(
        f"name: s\nlabels: {[{'key': key, 'kind': 'flag', 'terms': [key]} for key in forms]}"
    )
    records = [
        Record(f"{key}{n}", f"{forms[key]} change {n}.", labels=scheme.defaults() | {key: "present"})
        for key in ("fibrosis", "atelectasis")
        for n in range(10)
    ]
    predictions = train(scheme, records, RoundSettings()).predict(["Emphysematous change.", "Bony change."])
    assert [predictions.labels(row)["emphysema"] for row in (0, 1)] == ["present", "absent"]


def test_overconfident_logits_are_softened_and_a_timid_threshold_moves():
    label_encoder = LabelEncoder(parse_scheme("name: s\nlabels: [{key: a, kind: flag}]"))
    random = np.random.default_rng(0)
    true = random.normal(0, 2, 3000)
    targets = (random.random(3000) > 1 / (1 + np.exp(-true))).astype(np.int16)[:, None]

    overconfident = calibrate(label_encoder, np.column_stack([3 * true, 0 * true]), targets)
    timid = calibrate(label_encoder, np.column_stack([true - 1.5, 0 * true]), targets)

    assert overconfident.inverse_temperature[0] == pytest.approx(1 / 3, abs=0.05)
    assert timid.threshold_shift[0] > 0


def test_a_saved_ensemble_predicts_the_same_and_holds_no_report_text(archive, model, folder):
    texts = [record.text for record in archive.read]
    loaded = load_model(folder)
    assert (len(loaded.newest.members), loaded.scheme, loaded.sources) == (5, model.scheme, model.sources)
    assert np.array_equal(loaded.predict(texts).probabilities, model.predict(texts).probabilities)
    assert not any(b"pacemaker" in path.read_bytes().lower() for path in folder.rglob("*.*"))


def test_saving_replaces_a_model_but_nothing_else(model, folder):
    model.save(folder)
    (folder / "notes.txt").write_text("mine")
    with pytest.raises(Refusal, match="holds other files"):
        model.save(folder)
    assert (folder / "notes.txt").read_text() == "mine"
    assert list(folder.parent.iterdir()) == [folder]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("model.json", "{", "not a Goldread model"),
        ("model.json", '{"format": "other"}', "not a Goldread model"),
        (
            "model.json",
            json.dumps({"format": "goldread-model", "version": 3, "files": {}}),
            "format version 3",
        ),
        ("model.json", json.dumps({"format": "goldread-model", "version": 1, "files": {}}), "damaged"),
        ("member-0-0/linear.safetensors", "", "damaged"),
    ],
)
def test_a_damaged_or_foreign_folder_is_refused(folder, name, content, cause):
    (folder / name).write_text(content)
    with pytest.raises(Refusal, match=cause):
        load_model(folder)


def test_training_on_nothing_but_the_test_split_is_refused(archive):
    with pytest.raises(Refusal, match="nothing to train on"):
        train(archive.scheme, [replace(archive.read[0], split=TEST)], RoundSettings())


def test_a_parent_that_only_rose_from_an_overruled_child_goes_with_it():
    scheme = parse_scheme("""
        name: tree
        labels:
          - {key: lesion, kind: flag, terms: [lesion]}
          - {key: nodule, kind: flag, parent: lesion, terms: [nodule]}
    """)
    said = {"Solid nodule.": "present", "Calcified nodule.": "absent", "Clear lungs.": "absent"}
    records = [
        Record(f"{text}{number}", f"{text} Film {number}.", labels={"nodule": state})
        for text, state in said.items()
        for number in range(20)
    ]
    model = train(scheme, records, RoundSettings())
    assert model.sources == {"lesion": "rules", "nodule": "new"}
    predicted = model.predict(["Calcified nodule.", "Calcified nodule. A lesion.", "Solid nodule."])
    assert [predicted.labels(row)["lesion"] for row in range(3)] == ["absent", "present", "present"]


def test_gold_that_says_absent_for_unmentioned_still_allows_automatic_labels(archive):
    records = archive.with_gold(0)
    for row, record in enumerate(archive.read[:120]):
        labels = {key: "absent" if state == "unmentioned" else state for key, state in record.labels.items()}
        records[row] = replace(record, labels=labels)
    result = run_round(archive.scheme, records, RoundSettings(size=0))
    assert any("effusion" not in records[row].text for row in result.automatic)


@pytest.mark.parametrize("parent_of_old_ones", ["unmentioned", "present"])
def test_a_learned_parent_follows_its_overruled_child_unless_readers_keep_it(parent_of_old_ones, tmp_path):
    scheme = parse_scheme("""
name: lesions
labels:
  - {key: lesion}
  - {key: nodule, parent: lesion, terms: [nodule]}
""")
    readings = {
        "Solid nodule": {"lesion": "present", "nodule": "present"},
        "Old calcified nodule": {"lesion": parent_of_old_ones, "nodule": "unmentioned"},
        "Round opacity": {"lesion": "present", "nodule": "unmentioned"},
        "Clear lungs": scheme.defaults(),
    }
    gold = [
        Record(f"{words} {n}", f"{words}. Study {n}.", labels=labels)
        for words, labels in readings.items()
        for n in range(20)
    ]
    train(scheme, gold, RoundSettings()).save(tmp_path / "model")
    model = load_model(tmp_path / "model")
    corpus, rows = read_corpus(scheme, [f"{words}." for words in readings]), np.arange(4)
    states, probabilities = model.newest.answer(corpus, rows)
    # As a learner does that has met too few of them.
    states[1, 0] = corpus.label_encoder.encode({"lesion": "present"})[0]

    predictions = model.score(corpus, rows, {model.newest: (states, probabilities)})

    assert model.sources == {"lesion": "new", "nodule": "new"}
    assert [predictions.labels(row) for row in rows] == list(readings.values())
