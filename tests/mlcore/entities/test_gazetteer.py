import subprocess
import sys
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlcore.errors import Refusal
from mlcore.extract.model import load_gazetteer, load_span_model, train_span_model
from mlcore.records import Record, Span
from mlcore.scheme import build_scheme

CODES = """code,title,parent,synonyms
J18,"Pneumonia, unspecified organism",,
J18.9,"Pneumonia, unspecified organism",J18,
J44.9,Chronic obstructive pulmonary disease,,
J90,"Pleural effusion, not elsewhere classified",,
J93.9,"Pneumothorax, unspecified",,Collapsed lung
J98.11,Atelectasis,,Collapsed lung
I10,Hypertension,,
K50,Crohn's disease,,
S22.3,Fracture of one rib,,
"""
GREEK_CODES = "code,title\nE11,Σακχαρώδης διαβήτης\nI21,Οξύ έμφραγμα του μυοκαρδίου\nI48,Κολπική μαρμαρυγή\n"


def marked(text, *mentions):
    """Each mention is a code and the words of its ranges."""
    spans = [
        Span(tuple((text.index(part), text.index(part) + len(part)) for part in parts), "finding", code)
        for code, *parts in mentions
    ]
    return Record(text, text, spans=tuple(sorted(spans)))


def found(model, text):
    return [(entity.span.words(text), entity.span.code) for entity in model.annotate([text])[0].entities]


@pytest.fixture
def learn(tmp_path):
    def learn(*gold, codes=CODES, language="en", **fields):
        (tmp_path / "codes.csv").write_text(codes)
        finding = {"key": "finding", "codes": str(tmp_path / "codes.csv") if codes else "", **fields}
        scheme = build_scheme({"name": "test", "language": language, "spans": [finding]})
        return train_span_model(scheme, gold)

    return learn


def test_before_any_gold_a_terminologys_names_are_found_with_their_codes_and_states(learn):
    text = "COPD. No PLEURAL EFFUSIONS. Possible pneumonia."

    entities = learn().annotate([text])[0].entities

    assert [(each.span.words(text), each.span.code, each.state) for each in entities] == [
        ("COPD", "J44.9", "present"),
        ("PLEURAL EFFUSIONS", "J90", "absent"),
        ("pneumonia", "J18.9", "uncertain"),
    ]


def test_a_name_of_two_codes_gets_neither_until_gold_prefers_one(learn):
    (entity,) = learn().annotate(["Collapsed lung."])[0].entities
    assert (entity.span.code, entity.candidates[:2]) == ("", ("J93.9", "J98.11"))

    model = learn(marked("Basal atelectasis.", ("J98.11", "atelectasis")))

    assert found(model, "Collapsed lung.") == [("Collapsed lung", "J98.11")]


def test_a_phrase_takes_its_most_frequent_code_in_the_terminologys_spelling(learn):
    model = learn(
        marked("An opacity.", ("J98.11", "opacity")),
        marked("New opacity.", ("j18.9", "opacity")),
        marked("Old opacity.", ("J18.9", "opacity")),
    )

    assert found(model, "Two opacities.") == [("opacities", "J18.9")]
    assert model.gazetteer.candidates("finding", "opacity", 2) == ["J18.9", "J98.11"]


def test_words_that_readers_give_two_codes_get_both_even_from_outside_the_terminology(learn):
    model = learn(marked("Hydropneumothorax.", ("J93.9", "Hydropneumothorax"), ("X1", "Hydropneumothorax")))

    assert found(model, "A hydropneumothorax.") == [("hydropneumothorax", code) for code in ("J93.9", "X1")]


def test_a_near_spelling_is_linked_but_an_opposite_is_only_offered_the_code(learn):
    gazetteer = learn().gazetteer

    assert gazetteer.link("finding", "pnuemothorax").codes == ("J93.9",)
    assert gazetteer.link("finding", "hypotension").codes == ()
    assert gazetteer.candidates("finding", "rib fractures", 1) == ["S22.3"]
    assert gazetteer.candidates("finding", "???", 5) == gazetteer.candidates("other", "rib", 5) == []


@pytest.mark.parametrize("words", ["Crohn’s disease", "Crohns disease", "CROHN DISEASE"])
def test_an_eponym_is_found_with_or_without_its_possessive(learn, words):
    assert found(learn(), f"Known {words}.") == [(words, "K50")]


def test_a_phrase_that_readers_mostly_pass_over_is_not_suggested(learn):
    once = marked("A mass.", ("", "mass"))
    passed_over = [marked(f"No mass effect on day {day}.") for day in range(4)]

    assert found(learn(once, codes=""), "Hilar mass.") == [("mass", "")]
    assert found(learn(once, *passed_over, codes=""), "Hilar mass.") == []


def test_a_schemes_term_is_suggested_and_coded_until_readers_keep_deleting_it(learn):
    model = learn(terms=["(pneumo|hemo)thorax"])
    assert found(model, "Pneumothorax.") == [("Pneumothorax", "J93.9")]
    assert model.annotate(["Hemothorax."])[0].entities[0].probability is None

    model = learn(*(marked(f"Hemothorax on day {day}.") for day in range(3)), terms=["(pneumo|hemo)thorax"])

    assert found(model, "Hemothorax. Pneumothorax.") == [("Pneumothorax", "J93.9")]


def test_a_phrase_is_found_inside_another_only_if_readers_mark_it_there(learn):
    alone = marked("Small effusion.", ("", "effusion"))
    outer = ("", "Pleural effusion")

    flat = learn(alone, marked("Pleural effusion.", outer), codes="")
    nested = learn(alone, marked("Pleural effusion.", outer, ("", "effusion")), codes="")

    assert found(flat, "Pleural effusion. Effusion.") == [("Pleural effusion", ""), ("Effusion", "")]
    assert found(nested, "Pleural effusion.") == [("Pleural effusion", ""), ("effusion", "")]


def test_a_discontinuous_phrase_is_found_again_within_a_sentence(learn):
    model = learn(marked("Fracture of the left rib.", ("S22.3", "Fracture", "rib")))

    (entity,) = model.annotate(["Old fractures, two ribs."])[0].entities

    assert entity.span == Span(((4, 13), (19, 23)), "finding", "S22.3")
    assert found(model, "Old fracture. The ribs are intact.") == []


@pytest.mark.parametrize(
    ("text", "count"),
    [("pleural\neffusion", 1), ("pleural-effusion", 1), ("pleural. Effusion", 0), ("pleural\nEffusion", 0)],
)
def test_a_phrase_runs_over_a_wrapped_line_but_not_over_a_stop(learn, text, count):
    assert len(found(learn(), text)) == count


def test_stray_punctuation_in_gold_is_left_out_of_suggestions(learn):
    model = learn(marked("Opacity (hazy), stable.", ("J18.9", "(hazy),")))

    assert found(model, "It is hazy.") == [("hazy", "J18.9")]


@pytest.mark.parametrize(
    ("words", "code"),
    [
        ("ΣΑΚΧΑΡΩΔΗΣ ΔΙΑΒΗΤΗΣ", "E11"),
        ("σακχαρώδησ διαβήτησ", "E11"),
        ("σακχαρώδη διαβήτη", "E11"),
        ("Σ.Δ", "E11"),
        ("AF", "I48"),
        # Typed with Latin O, E and M, and with a Latin K.
        ("OEM", "I21"),
        ("Kολπική μαρμαρυγή", "I48"),
    ],
)
def test_greek_is_linked_in_capitals_abbreviated_or_in_mixed_alphabets(learn, words, code):
    model = learn(codes=GREEK_CODES, language="el")

    assert found(model, f"Ασθενής με {words}. Σταθερός.") == [(words, code)]
    assert model.gazetteer.link("finding", f"«{words}»,").codes == (code,)


def test_a_report_with_a_phrase_that_readers_mark_half_the_time_is_more_doubtful(learn):
    gold = [
        marked(f"Edema and a mass, day {day}.", ("", "Edema"), *[("", "mass")][: day % 2]) for day in range(8)
    ]

    sure, unsure = learn(*gold, codes="").annotate(["Edema.", "A mass."])

    assert 0 < sure.doubt < unsure.doubt <= 1


def test_a_saved_model_answers_alike_without_its_terminology_file_or_torch(learn, tmp_path):
    model = learn(marked("Fracture of a rib. Opacity.", ("S22.3", "Fracture", "rib"), ("R91", "Opacity")))
    texts = ["Fracture of the third rib, opacity and pneumonia.", ""]
    model.save(tmp_path / "spans")
    (tmp_path / "codes.csv").unlink()

    assert load_span_model(tmp_path / "spans", model.scheme).annotate(texts) == model.annotate(texts)
    check = "import sys, mlcore.extract.model; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


@pytest.mark.parametrize(("content", "message"), [('{"version": 99}', "version 99"), ("{", "no readable")])
def test_a_gazetteer_of_another_version_or_a_damaged_one_is_refused(learn, tmp_path, content, message):
    (tmp_path / "gazetteer.json").write_text(content)

    with pytest.raises(Refusal, match=message):
        load_gazetteer(tmp_path, learn().scheme)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.text("ab ΣΔ.,é\u0301\n(😀1'", max_size=30), st.data())
def test_suggested_ranges_are_in_order_and_hold_whole_words(text, data):
    cuts = sorted(data.draw(st.sets(st.integers(0, len(text)), max_size=4)))
    ranges = tuple(zip(cuts[::2], cuts[1::2], strict=False))
    scheme = build_scheme({"name": "test", "language": "el", "spans": [{"key": "finding"}]})
    gold = Record("a", text, spans=(Span(ranges, "finding"),) if ranges else ())

    model = train_span_model(scheme, [gold])
    matched = replace(model, linear=None).annotate([text])[0].entities

    for entity in [*matched, *model.annotate([text])[0].entities]:
        edges = [edge for stretch in entity.span.ranges for edge in stretch]
        assert edges == sorted(set(edges)) and edges[-1] <= len(text)
    assert all(text[start].isalnum() for entity in matched for start, _ in entity.span.ranges)
