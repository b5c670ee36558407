import json
import re
from dataclasses import replace

import pytest

from mlcore.annotation import Span
from mlcore.errors import Refusal
from mlcore.extract.tagger import BilstmConfig, TransformerTaggerConfig, load_tagger
from mlcore.records import Record
from mlcore.scheme import parse_scheme

SCHEME = parse_scheme("""
name: s
spans: [{key: finding}, {key: anatomy}, {key: denial, finds: negations}, {key: device}]
""")
BILSTM = BilstmConfig()
MINILM = TransformerTaggerConfig(encoder="sentence-transformers/all-MiniLM-L6-v2")


def marked(text, **phrases):
    """A record with each phrase marked. Three dots part the fragments of a discontinuous one."""
    spans = [
        Span(tuple(re.search(part, text).span() for part in phrase.split("...")), label)
        for label, listed in phrases.items()
        for phrase in listed.split(", ")
    ]
    return Record(text, text, spans=tuple(sorted(spans)))


GOLD = [
    marked("Left pleural effusion.", finding="pleural effusion, effusion", anatomy="pleural"),
    marked("No nodule.", finding="nodule", denial="No"),
    marked("A 12mm cyst in the liver.", finding="cyst", anatomy="liver"),
    marked("🙂 Stable rib fracture.", finding="rib fracture", anatomy="rib"),
    marked("Thank you."),
]
DISCONTINUOUS = marked("Heart is mildly enlarged.", finding="Heart...enlarged", anatomy="Heart")


def found(tagger, records):
    return [tuple(tagged.spans) for tagged in tagger.tag([record.text for record in records])]


@pytest.fixture(scope="module", params=[BILSTM, MINILM], ids=["bilstm-crf", "transformer"])
def tagger(request):
    return request.param.train(SCHEME, [*GOLD, DISCONTINUOUS], [])


def test_a_few_sentences_are_learnt_with_their_nested_entities(tagger):
    assert found(tagger, GOLD) == [record.spans for record in GOLD]


def test_the_transformer_recovers_a_discontinuous_entity_and_the_crf_offers_no_fragment_of_it(tagger):
    expected = [span for span in DISCONTINUOUS.spans if tagger.kind == "transformer" or len(span.ranges) == 1]
    assert found(tagger, [DISCONTINUOUS]) == [tuple(expected)]


def test_a_long_report_is_read_to_its_end(tagger):
    text = "and so on " * 300 + "\n\n" + "Thank you.\n" * 3000 + "No nodule."
    (tagged,) = tagger.tag([text])
    assert Span(((len(text) - 7, len(text) - 1),), "finding") in tagged.spans


def test_odd_texts_get_answers_within_bounds(tagger):
    texts = ["", " \n", "🙂", "\u200b", "\u0301", "x" * 5000, "no\x00dule", "ΌΖΟΣ 結節"]
    answers = tagger.tag(texts)
    assert (answers[0].spans, answers[0].doubt, tagger.tag([])) == ({}, 0, [])
    for text, tagged in zip(texts, answers, strict=True):
        assert 0 <= tagged.doubt <= 1
        assert all(span.words(text).strip() and 0 < chance <= 1 for span, chance in tagged.spans.items())


def test_new_wording_raises_more_doubt_than_learnt_wording(tagger):
    learnt, new = tagger.tag(["No nodule.", "Left renal mass, liver lesion and rib cyst effusion."])
    assert learnt.doubt < new.doubt


def test_a_saved_tagger_gives_the_same_answers(tagger, tmp_path):
    texts = [record.text for record in GOLD] + ["No pleural cyst."]
    tagger.save(tmp_path)
    assert load_tagger(tagger.kind, tmp_path, SCHEME).tag(texts) == tagger.tag(texts)
    assert {path.suffix for path in tmp_path.rglob("*.*")} == {".json", ".safetensors"}

    (tmp_path / "tagger.json").write_text('{"version": 99}')
    with pytest.raises(Refusal, match="format version 99"):
        load_tagger(tagger.kind, tmp_path, SCHEME)


@pytest.mark.parametrize("config", [BILSTM, MINILM], ids=["bilstm-crf", "transformer"])
def test_gold_without_words_or_unread_for_spans_gives_a_tagger_that_finds_nothing(config):
    gold = [Record("1", " ", spans=()), Record("2", "No nodule.", labels={})]
    assert found(config.train(SCHEME, gold, []), GOLD[1:2]) == [()]


def test_cues_are_learnt_from_the_training_records_of_a_transfer_file(tmp_path):
    records = {
        "train": marked("Heart normal.\nWithout mass.\nRibs intact.", negation="Without"),
        "test": marked("Lungs clear.", negation="clear"),
    }
    lines = [
        json.dumps(
            {"id": split, "text": one.text, "split": split, "spans": [span.as_json() for span in one.spans]}
        )
        for split, one in records.items()
    ]
    (path := tmp_path / "cues.jsonl").write_text("\n".join(lines))
    config = replace(BILSTM, transfer=str(path))

    assert found(config.train(SCHEME, [], []), records.values()) == [
        (Span(((14, 21),), "denial"),),
        (),
    ]

    path.write_text(lines[1])
    with pytest.raises(Refusal, match=r"cues\.jsonl has no negation cues"):
        config.train(SCHEME, GOLD, [])


def test_word_vectors_carry_a_type_over_to_an_unseen_word_and_are_saved_with_the_tagger(tmp_path):
    kinds = {"finding": ["cyst", "mass", "edema", "lump"], "anatomy": ["rib", "liver", "aorta", "lung"]}
    rows = [
        f"{word} " + ("1 -1 " if kind == "finding" else "-1 1 ") * 20
        for kind in kinds
        for word in kinds[kind]
    ]
    (path := tmp_path / "words.vec").write_text("\n".join(rows))
    records = [
        [marked(word, **{kind: word}) for kind in kinds for word in kinds[kind][part]]
        for part in (slice(3), slice(3, 4))
    ]

    replace(BILSTM, vectors=str(path)).train(SCHEME, records[0], []).save(tmp_path / "tagger")
    path.unlink()

    assert found(load_tagger("bilstm-crf", tmp_path / "tagger", SCHEME), records[1]) == [
        one.spans for one in records[1]
    ]


def test_the_linear_learner_has_no_tagger(tmp_path):
    with pytest.raises(Refusal, match="has no tagger"):
        load_tagger("linear", tmp_path, SCHEME)
