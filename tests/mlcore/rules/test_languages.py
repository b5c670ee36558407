import codecs

import pytest

from mlcore.errors import Refusal
from mlcore.text import language, language_codes, words
from mlcore.text.sections import Outliner


@pytest.mark.parametrize("code", language_codes())
def test_a_sentence_about_a_relative_never_counts(labeler_for, code):
    labeler = labeler_for("sarkom", language=code)
    sentences = [template.format(term="sarkom") for template in language(code).relative_sentences]
    assert labeler.label("Sarkom.").mentions
    assert [sentence for sentence in sentences if labeler.label(sentence).mentions] == []


@pytest.mark.parametrize("code", language_codes())
def test_a_language_can_be_written_in_its_code_page(code):
    text = " ".join(language(code).relative_sentences)
    assert codecs.decode(text.encode(language(code).code_page), language(code).code_page) == text


@pytest.mark.parametrize(
    ("code", "one", "other"),
    [
        ("en", "Opacities, masses, nodules; oedema.", "opacity mass nodule edema"),
        ("fr", "Épanchements pleuraux, œdème", "epanchement pleural oedeme"),
        ("es", "Consolidaciones derechas", "consolidación derecho"),
        ("da", "Infiltraterne, ødem", "infiltrat oedem"),
        ("de", "Ergüsse, Verdichtungen", "ERGUSS Verdichtung"),
        ("el", "πυκνώσεις όζου", "ΠΥΚΝΩΣΗ ΟΖΟΣ"),
    ],
)
def test_the_learners_words_hide_case_accents_and_inflection(code, one, other):
    assert words(one, code) == words(other, code)
    assert len(words(one, code)) == len(other.split())


def test_an_unknown_language_is_refused():
    with pytest.raises(Refusal, match="Use one of: da, de, el, en, es, fr"):
        language("xx")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A 1.5 cm mass, e.g. a cyst.Stable.", [("A 1.5 cm mass, e.g. a cyst.", None), ("Stable.", None)]),
        ("IMPRESSION: 1. Clear. 2. Stable.", [("Clear.", "impression"), ("Stable.", "impression")]),
        ("History: cough\nLungs: clear", [("cough", "history"), ("Lungs: clear", None)]),
        (
            "History: cough.\nSmoker: yes\nFindings:\nClear.",
            [("cough.", "history"), ("Smoker: yes", "history"), ("Clear.", "findings")],
        ),
        (
            "Technique - PA view.\n\nClear.\nImpression: Normal.",
            [("PA view.", "technique"), ("Clear.", None), ("Normal.", "impression")],
        ),
        (
            "ClinicalInformation_EN:\nCough.\n\nFindings_EN:\nClear.\n\nReport Impression:\nNormal.",
            [("Cough.", "indication"), ("Clear.", "findings"), ("Normal.", "impression")],
        ),
        ("No history: unknown cause.", [("No history: unknown cause.", None)]),
    ],
)
def test_a_report_splits_into_sentences_and_sections(text, expected):
    outline = Outliner(language("en")).outline(text)
    assert [(text[start:end], section) for start, end, section in outline] == expected


def test_the_accent_tells_greek_or_from_the(labeler_for):
    labeler = labeler_for("συλλογή", language="el")
    assert labeler.label("Ατελεκτασία ή συλλογή.").labels["x"] == "uncertain"
    assert labeler.label("Σταθερή η συλλογή.").labels["x"] == "present"


@pytest.mark.parametrize(
    ("term", "plural"),
    [
        ("hilum", "hila"),
        ("atrium", "atria"),
        ("phalanx", "phalanges"),
        ("calyx", "calyces"),
        ("foot", "feet"),
    ],
)
def test_a_term_matches_its_irregular_plural(matched, term, plural):
    assert matched(term, plural) == [plural]
