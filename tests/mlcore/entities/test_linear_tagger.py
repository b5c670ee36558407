"""The tagger that needs no torch, and the states that are learned beside it."""

import json
from dataclasses import replace
from itertools import product
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlcore.annotation import Span, check_spans
from mlcore.extract.model import load_span_model, train_span_model
from mlcore.extract.tagger import Tagged
from mlcore.scheme import load_scheme, parse_scheme
from mlcore.synthetic import ultrasound_reports
from tests.support.marked_text import gold

SCHEME = parse_scheme("name: s\nspans: [{key: finding}, {key: organ}]")
FINDINGS = ["cyst", "mass", "nodule", "lesion", "stone", "polyp", "scar", "abscess"]
ORGANS = ["liver", "spleen", "kidney", "pancreas", "bladder", "lung", "colon", "ovary"]
ODD_WORDS = ["pain", "of", "the", "and", "liver", ".", ",", "12", " ", "\n", "🙂", "\u0301", "x" * 99]


def report(finding, organ, other, mood):
    marked = gold(
        f"There is a [finding {finding}] in the [organ {organ}]. The patient was {mood} today. "
        f"Also [finding1 pain] of the {organ} and [finding1 of the {other}]."
    )
    unbroken = Span(((marked.text.index("pain"), marked.text.index(" and of")),), "finding")
    return replace(marked, spans=(*marked.spans, unbroken))


GOLD = list(
    map(
        report,
        FINDINGS * 2,
        ORGANS * 2,
        [*ORGANS[1:], *ORGANS[::-1], "rib"],
        ["calm", "late", "early", "tired"] * 4,
    )
)


@pytest.fixture(scope="module")
def model():
    return train_span_model(SCHEME, GOLD)


def found(model, text):
    return {(it.span.label, it.span.words(text)) for it in model.annotate([text])[0].entities}


def test_words_that_no_reader_marked_are_found_by_their_place(model):
    text = "There is a fistula in the uterus. The patient was restless today."

    assert found(model, text) == {("finding", "fistula"), ("organ", "uterus")}
    assert found(replace(model, linear=None), text) == set()


def test_an_entity_in_pieces_is_found_in_new_words_with_the_entity_that_it_overlaps(model):
    text = "Also pain of the neck and of the shoulder."

    assert found(model, text) == {("finding", "pain of the neck"), ("finding", "pain of the shoulder")}


def test_new_wording_raises_more_doubt_than_learned_wording(model):
    learned, new = model.annotate([GOLD[0].text, "A fistula near the uterus, in a lung cyst."])

    assert learned.doubt < 0.2 < new.doubt


def test_answers_depend_on_neither_the_run_the_company_nor_a_save(model, tmp_path):
    texts = ["There is a fistula in the uterus.", "Also pain of the neck and of the shoulder.", ""]
    train_span_model(SCHEME, GOLD).save(tmp_path)

    loaded = load_span_model(tmp_path, SCHEME)

    assert [loaded.annotate([text])[0] for text in texts] == model.annotate(texts)
    assert {path.suffix for path in tmp_path.iterdir()} == {".json", ".safetensors"}


def test_a_folder_of_version_1_answers_by_its_gazetteer_alone(model, tmp_path):
    model.save(tmp_path)
    (tmp_path / "parts.json").write_text(json.dumps({"tagger": None, "bi-encoder": False}))
    (tmp_path / "weights.safetensors").unlink()

    assert found(load_span_model(tmp_path, SCHEME), "There is a fistula in the liver.") == {
        ("organ", "liver")
    }


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(ODD_WORDS)))
def test_any_text_gets_spans_that_can_be_stored(model, words):
    (extraction,) = model.annotate([text := " ".join(words)])

    check_spans(SCHEME, text, [it.span for it in extraction.entities])
    assert 0 <= extraction.doubt <= 1


def test_a_neural_tagger_and_the_linear_one_each_add_what_the_other_misses(model):
    report = gold("There is a [finding cyst] in the [organ liver]. [finding Gallstones] too, or sludge.")
    sludge = gold(report.text.replace("sludge", "[finding sludge]")).spans[0]
    tagged = Tagged({report.spans[1]: 0.9, report.spans[2]: 0.95, sludge: 0.4}, 0, {})

    (both,) = replace(model, tagger=SimpleNamespace(tag=lambda *_: [tagged])).annotate([report.text])

    assert tuple(it.span for it in both.entities) == report.spans
    assert both.disagreement > 0


def test_five_reports_do_no_worse_than_the_gazetteer():
    reports = ultrasound_reports(45)
    model = train_span_model(load_scheme("radiology-entities-es"), reports[:5])

    def mistakes(model):
        pairs = zip(model.annotate([it.text for it in reports[5:]]), reports[5:], strict=True)
        return sum(len({entity.span for entity in it.entities} ^ set(true.spans)) for it, true in pairs)

    assert 0 < mistakes(model) <= mistakes(replace(model, linear=None))


def states(model, *marked):
    return [state for it in map(gold, marked) for state in model.read_states(it.text, it.spans)]


def test_states_start_from_the_rules_and_learn_only_from_readers_who_gave_one():
    lines = [
        f"The [finding/absent {finding}] has {verb} melted."
        for finding, verb in product(FINDINGS, ["now", "all"])
    ]
    lines += [f"The [finding/present {finding}] has grown." for finding in FINDINGS]
    unsaid = [f"The [finding {finding}] has since melted." for finding in FINDINGS * 9]
    asked = (
        "The [finding plaque] has melted.",
        "No [finding plaque].",
        "Possible [finding plaque].",
        "A [finding plaque].",
    )

    untaught, little, taught = (
        train_span_model(SCHEME, list(map(gold, it))) for it in (unsaid[:2], lines[:1], lines + unsaid)
    )

    assert untaught.states is None
    assert states(little, *asked[1:]) == ["absent", "uncertain", "present"]
    assert states(taught, *asked) == ["absent", "absent", "uncertain", "present"]
    assert [it.state for it in taught.annotate(["The cyst has now melted."])[0].entities] == ["absent"]
