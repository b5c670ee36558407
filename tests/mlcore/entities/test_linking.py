from dataclasses import replace

import pytest

from mlcore.extract import merging
from mlcore.extract.model import load_span_model, train_span_model
from mlcore.extract.tagger import BilstmConfig
from mlcore.link.config import BiEncoderConfig
from mlcore.link.training import USUAL_THRESHOLD, choose_threshold
from mlcore.records import Record, Span
from mlcore.scheme import build_scheme

CODES = "code,title\nI51.7,Enlarged heart\nJ90,Pleural effusion\nN20.0,Kidney stone\nS22.3,Broken rib\n"
GOLD = [
    ("Cardiomegaly", "I51.7"),
    ("Big heart", "I51.7"),
    ("Pleural fluid", "J90"),
    ("Nephrolithiasis", "N20.0"),
    ("Rib fracture", "S22.3"),
    ("Granuloma", "X1"),
]


def whole(words, code=""):
    return Span(((0, len(words)),), "finding", code)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("codes") / "codes.csv"
    path.write_text(CODES)
    scheme = build_scheme({"name": "test", "spans": [{"key": "finding", "codes": str(path)}]})
    gold = [Record(code, f"{words} is seen.", spans=(whole(words, code),)) for words, code in GOLD]
    linker = BiEncoderConfig("sentence-transformers/all-MiniLM-L6-v2")
    return train_span_model(scheme, gold, [], BilstmConfig(), linker)


def link(model, words, threshold):
    index = replace(model.bi_encoder.indexes["finding"], threshold=threshold)
    bi_encoder = replace(model.bi_encoder, indexes={"finding": index})
    return bi_encoder.link("finding", model.gazetteer.lexicons["finding"], [words])[0]


def test_the_bi_encoder_ranks_a_code_by_meaning_where_letters_do_not_help(model):
    words = "Renal calculus"

    assert model.gazetteer.candidates("finding", words, 1) != ["N20.0"]
    assert model.rank(words, [whole(words)])[0][0] == "N20.0"


def test_below_the_threshold_a_mention_has_candidates_but_no_code(model):
    assert link(model, "Renal calculus", 0).codes == ("N20.0",)

    unsure = link(model, "Renal calculus", 0.99)

    assert (unsure.codes, unsure.candidates[0]) == ((), "N20.0")
    assert link(model, "Granulomas", 2).codes == ("X1",)


def test_the_threshold_parts_the_mostly_right_from_the_mostly_wrong():
    trials = [(0.9, True), (0.7, True), (0.7, True), (0.7, False), (0.6, False), (0.5, True), (0.5, False)]

    assert choose_threshold(trials * 10) == 0.7
    assert choose_threshold([(0.9, False)] * 50) > 0.9
    assert choose_threshold(trials) == USUAL_THRESHOLD


def test_a_saved_model_with_a_tagger_and_a_bi_encoder_answers_alike(model, tmp_path):
    texts = ["Cardiomegaly is seen.", "Renal calculus is seen. No rib fracture.", ""]
    model.save(tmp_path)

    loaded = load_span_model(tmp_path, model.scheme)

    assert loaded.annotate(texts) == model.annotate(texts)
    assert [entity.span for entity in loaded.annotate(texts)[0].entities] == [whole("Cardiomegaly", "I51.7")]
    assert loaded.rank(texts[1], [whole("Renal calculus")]) == model.rank(texts[1], [whole("Renal calculus")])
    assert {path.suffix for path in tmp_path.rglob("*.*")} <= {".json", ".csv", ".safetensors", ".txt"}


def test_disagreement_grows_with_the_spans_that_only_one_side_has():
    a, b, c = whole("a"), whole("bb"), whole("ccc")

    assert merging.disagreement([], []) == merging.disagreement([a], [a]) == 0
    assert 0 < merging.disagreement([a, b], [a]) < merging.disagreement([a, b], [c]) < 1
