import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlcore.errors import Refusal
from mlcore.records import Span
from mlcore.rules.entities import SpanRules
from mlcore.rules.measurements import Measurements
from mlcore.scheme import build_scheme, load_scheme
from mlcore.text import language_codes


def rules_of(*spans, language="en"):
    return SpanRules(build_scheme({"name": "test", "language": language, "spans": spans}))


def found(rules, text):
    return [(it.span.label, it.span.words(text), it.state) for it in rules.find(text)]


@pytest.fixture(scope="module")
def spanish():
    return SpanRules(load_scheme("radiology-entities-es"))


@pytest.mark.parametrize(
    ("language", "marked"),
    [
        ("en", "A nodule of [12 x 8 mm], was [12x8x3mm] and [12mmx8mm]."),
        ("en", "[3-4 mm], [3 to 4 mm], [5 cc], [.5 cm], [2 by 3 centimetres], [1.2 × 0.8 CM]"),
        ("en", "Grew from [5 mm] to [8 mm]. A [5-mm] stone, [12 mm x 8 mm], [120 cm/s], [40%]."),
        ("en", "Wrapped at [12 x\n8 mm]. Volume [30 cm³], size,[4 mm].[5 mm]"),
        ("en", "L4-5 [3 mm] bulge. T2 mm. 2 L kidney cysts, 3 masses, 5 mmol, item 3\n\nmm, 2 x 3 views"),
        ("es", "Mide [1,5 cm], [2.5 x 2.5 x 128cm], [3 a 4 milímetros] y [10 por 5 mm]."),
        ("fr", "Kyste de [12 sur 8 mm], de [3 à 4 millimètres]. En 2019 l'aspect était normal."),
        ("de", "Herd von [1,5 x 2 cm], [3 bis 4 Zentimetern]."),
        ("da", "Infiltrat på [3 gange 4 cm] og [20 milliliter]."),
        ("el", "Όζος [12 χ 8 χιλ]. και [1,5 εκ]., [3 ΕΚΑΤΟΣΤΩΝ]."),
    ],
)
def test_measurements_are_found_whole(language, marked):
    text = marked.replace("[", "").replace("]", "")
    for start, end in reversed(Measurements(language).find(text)):
        text = f"{text[:start]}[{text[start:end]}]{text[end:]}"
    assert text == marked


@pytest.mark.parametrize("language", language_codes())
def test_every_language_has_measurements(language):
    assert Measurements(language).find("12 mm") == [(0, 5)]


def test_the_spanish_scheme_suggests_each_of_its_ten_types(spanish):
    text = (
        "Riñón derecho: diámetro longitudinal 128mm. "
        "Leve dilatación en polo superior, compatible con quiste. "
        "No se observan adenomegalias. Antecedente de litiasis."
    )
    assert found(spanish, text) == [
        ("anatomical_entity", "Riñón derecho", "present"),
        ("type_of_measure", "diámetro longitudinal", "present"),
        ("measure", "128mm", "present"),
        ("abbreviation", "mm", "present"),
        ("degree", "Leve", "present"),
        ("finding", "dilatación", "present"),
        ("location", "polo superior", "present"),
        ("uncertainty", "compatible con", "present"),
        ("finding", "quiste", "uncertain"),
        ("negation", "No se observan", "present"),
        ("finding", "adenomegalias", "absent"),
        ("conditional_temporal", "Antecedente de", "present"),
        ("finding", "litiasis", "present"),
    ]


def test_a_cue_is_marked_without_its_marks_or_the_words_that_it_denies(spanish):
    text = "Vía biliar no dilatada. Ascitis: no. Un quiste y ninguna masa."
    assert [words for label, words, _ in found(spanish, text) if label == "negation"] == [
        "no",
        "no",
        "ninguna",
    ]


def test_types_overlap_but_the_longest_term_of_one_type_wins():
    rules = rules_of(
        {"key": "finding", "terms": ["effusion", "pleural effusion"], "except": ["joint effusion"]},
        {"key": "anatomy", "terms": ["pleural"]},
    )
    assert found(rules, "No pleural effusions. Joint effusion.") == [
        ("anatomy", "pleural", "absent"),
        ("finding", "pleural effusions", "absent"),
    ]


def test_a_term_with_a_gap_gives_a_discontinuous_entity():
    (entity,) = rules_of({"key": "finding", "terms": ["heart ... enlarged"]}).find("Heart is not enlarged.")
    assert (entity.span.ranges, entity.state) == (((0, 5), (13, 21)), "absent")


def test_entities_are_suggested_in_sections_that_labels_ignore():
    rules = rules_of({"key": "finding", "terms": ["fever", "pneumonia"]})
    text = "History: no fever. Mother had pneumonia.\nFindings: pneumonia."
    assert [state for _, _, state in found(rules, text)] == ["absent", "uncertain", "present"]


def test_a_bad_term_is_refused_with_its_type():
    with pytest.raises(Refusal, match=r"span type 1 \(finding\).*'\(cyst'.*never closed"):
        rules_of({"key": "finding", "terms": ["(cyst"]})


def test_measurements_complete_a_tagger_but_leave_its_wider_spans(spanish):
    text = "Quiste de 12 x 8 mm, otro de unos 5 cm y otro de 3cm."

    def span(label, words):
        return Span(((text.index(words), text.index(words) + len(words)),), label)

    tagged = {span("measure", "8 mm"): 0.6, span("measure", "unos 5 cm"): 0.7, span("finding", "Quiste"): 0.9}
    corrected = spanish.correct(text, tagged)

    assert {it.words(text): p for it, p in corrected.items() if it.label != "abbreviation"} == {
        "Quiste": 0.9,
        "12 x 8 mm": 1.0,
        "unos 5 cm": 0.7,
        "3cm": 1.0,
    }
    assert [it.words(text) for it in corrected if it.label == "abbreviation"] == ["mm", "cm", "cm"]


PIECES = ["no", "quiste", "12", "x", "mm", "Hallazgos:", "riñón", "😀", "posible", *" \n.,:()?-", " ", " "]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=25).map("".join), st.data())
def test_any_text_gives_ordered_ranges_and_any_span_a_state(spanish, text, data):
    for entity in spanish.find(text):
        edges = [edge for stretch in entity.span.ranges for edge in stretch]
        assert edges == sorted(set(edges)) and edges[-1] <= len(text)
        assert entity.span.words(text) == entity.span.words(text).strip()
    start = data.draw(st.integers(0, len(text) - 1))
    span = Span(((start, data.draw(st.integers(start + 1, len(text)))),), "finding")
    assert spanish.states(text, [span])[0] in ("present", "absent", "uncertain")
