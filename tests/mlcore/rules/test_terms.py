import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from mlcore.errors import Refusal
from mlcore.rules import RuleLabeler
from mlcore.scheme import Label, build_scheme, parse_scheme
from mlcore.scheme.fields import literal_term


@pytest.mark.parametrize(
    ("term", "text", "expected"),
    [
        (
            "pleural (fluid|collection)",
            "Pleural fluid, pleural collections.",
            ["Pleural fluid", "pleural collections"],
        ),
        ("(small|) effusion", "Small effusion; effusion", ["Small effusion", "effusion"]),
        ("(left (upper|lower)|middle) lobe", "left lower lobe, left lobe", ["left lower lobe"]),
        ("h(a|)emo(thorax|ptysis)", "hemothorax", ["hemothorax"]),
        ("hydrothora*", "Hydrothorax and pneumohydrothorax", ["Hydrothorax"]),
        ("*thorax", "Hydrothorax, thoracic", ["Hydrothorax"]),
        ("*pneumo*", "hydropneumothorax", ["hydropneumothorax"]),
        (
            "heart ... enlarged",
            "Heart enlarged. Heart is very enlarged.",
            ["Heart enlarged", "Heart is very enlarged"],
        ),
        ("heart ... enlarged", "Heart normal, aorta enlarged. Heart one two three four five enlarged.", []),
        ("post-op", "Post op and post-op", ["Post op", "post-op"]),
        ("crohn", "Crohn’s disease", ["Crohn’"]),
        ("effusion", "🫁 effu\u00adsion", ["effu\u00adsion"]),
    ],
)
def test_a_term_matches_what_its_syntax_says(matched, term, text, expected):
    assert matched(term, text) == expected


def test_a_negation_in_a_gap_counts_but_one_in_the_term_does_not(labeler_for):
    assert labeler_for("heart ... enlarged").label("The heart is not enlarged.").labels["x"] == "absent"
    assert labeler_for("no ... disease").label("No acute disease.").labels["x"] == "present"


def test_an_exception_hides_only_the_mention_that_it_covers(matched):
    text = "Pericardial effusion and left Effusion."
    assert matched("effusion", text, exceptions=("pericardial effusion",)) == ["Effusion"]


def test_the_longest_match_wins_and_equal_ones_share():
    terms = {"short": "emphysema", "long": "subcutaneous emphysema", "same": "subcutaneous emphysema"}
    labels = [{"key": key, "terms": [term]} for key, term in terms.items()]
    result = RuleLabeler(build_scheme({"name": "s", "labels": labels})).label("Subcutaneous emphysema.")
    assert result.labels == {"short": "unmentioned", "long": "present", "same": "present"}


def test_a_gap_does_not_swallow_another_finding():
    labels = [{"key": "a", "terms": ["pleural ... thickening"]}, {"key": "b", "terms": ["fluid"]}]
    result = RuleLabeler(build_scheme({"name": "s", "labels": labels})).label("Pleural fluid and thickening.")
    assert result.labels == {"a": "present", "b": "present"}


@pytest.mark.parametrize(
    ("term", "cause"),
    [
        ("pleural (fluid", "never closed"),
        ("fluid)", "has no '\\('"),
        ("fluid|effusion", "outside brackets"),
        ("", "at least one word"),
        ("(fluid|)", "at least one word"),
        (",", "at least one word"),
        ("*", "stands alone"),
        ("eff*sion", "inside a word"),
        ("... fluid", "between two words"),
        ("fluid ... (here|)", "between two words"),
        ("effusions?", "not a regular expression"),
        ("pleur.*", "not a regular expression"),
        ("(a|b)" * 20, "too many groups"),
        ("(" * 50 + "a" + ")" * 50, "nest"),
        ("a " * 31, "over 30 words"),
        ("a ... " * 5 + "a", "over 4 gaps"),
    ],
)
def test_a_bad_term_is_refused_with_its_label_and_the_cause(term, cause):
    with pytest.raises(Refusal, match=rf"label 1 \(effusion\).*{cause}"):
        build_scheme({"name": "s", "labels": [{"key": "effusion", "terms": [term]}]})


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ("language: xx\nlabels: [{key: a}]", "unknown language 'xx'; use one of da, de, el, en, es, fr"),
        ("ignore_sections: [histroy]\nlabels: [{key: a}]", "unknown section 'histroy'"),
        ("ignore_sentences: ['(hip']\nlabels: [{key: a}]", "ignore_sentences.*never closed"),
        ("labels: [{key: a, except: ['(hip']}]", "except.*never closed"),
        ("labels: [{key: a, kind: choice, options: {l: ['(l'], r: [r]}}]", "options.*never closed"),
        ("labels: [{key: a, fallback: [scar]}]", "only a choice has 'fallback'"),
        (
            "labels: [{key: a, kind: choice, options: [x, y], fallback: [scar]}]",
            "only a choice with a parent",
        ),
    ],
)
def test_a_scheme_refuses_what_the_rules_could_not_use(fields, cause):
    with pytest.raises(Refusal, match=cause):
        parse_scheme(f"name: s\n{fields}")


def test_a_label_built_directly_refuses_a_bad_term_too():
    with pytest.raises(ValidationError, match="never closed"):
        Label(key="a", terms=("(fluid",))


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*"()|* ", "...", "a", "bc", "é", "'", "-", ","]), max_size=12).map("".join))
def test_any_term_is_either_refused_or_usable(term):
    try:
        scheme = build_scheme({"name": "s", "labels": [{"key": "x", "terms": [term]}]})
    except Refusal:
        return
    text = "a bc, é a-bc bc'a (a)"
    for mention in RuleLabeler(scheme).label(text).mentions:
        assert text[slice(*mention.range)].strip()


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from([*"()|*[]+/ ,'-", "Kyste", "é", "12", "1.5", "ß"]), max_size=10).map("".join))
def test_a_literal_term_matches_the_words_that_it_was_made_from(labeler_for, middle):
    selection = f"(Amas {middle} dense)"
    assert labeler_for(literal_term(selection)).label(f"Un {selection}").mentions


def test_a_selection_with_no_word_makes_no_term():
    with pytest.raises(Refusal, match="holds no word"):
        literal_term(" (*) ")


def test_a_term_with_a_billion_wordings_is_usable(matched):
    assert matched(" ".join(["(a|b)"] * 30), "a b " * 15) == [("a b " * 15).strip()]
