"""Invented, model-labelled sentences and reports, each also as other people would type it."""

import functools
import json
import textwrap
import unicodedata
from pathlib import Path

import pytest

from mlcore.rules import RuleLabeler
from mlcore.scheme import load_scheme


def read(*names):
    lines = [
        line for name in names for line in Path(__file__).with_name(name).read_text("utf-8").splitlines()
    ]
    return [json.loads(line) for line in lines]


def wrapped(text, width):
    return "\n".join(textwrap.fill(line, width, break_on_hyphens=False) for line in text.split("\n"))


CONTEXT = read("context.jsonl", "more-context.jsonl")
SURGERY = read("surgery-fr.jsonl", "more-surgery-fr.jsonl")
WORDING = read("wording.jsonl")
TYPINGS = {
    "as given": str,
    "in capitals": str.upper,
    "decomposed": lambda text: unicodedata.normalize("NFD", text),
    "without accents": lambda text: "".join(
        letter for letter in unicodedata.normalize("NFD", text) if not unicodedata.combining(letter)
    ),
    "with typographic apostrophes": lambda text: text.replace("'", "’"),
    "with Windows line ends": lambda text: text.replace("\n", "\r\n"),
    "wrapped at 40": lambda text: wrapped(text, 40),
    "wrapped at 72": lambda text: wrapped(text, 72),
    "wrapped and in capitals": lambda text: wrapped(text, 40).upper(),
}


@pytest.mark.parametrize("typing", TYPINGS)
def test_each_sentence_gets_its_state(labeler_for, typing):
    wrong = []
    for case in CONTEXT:
        text = TYPINGS[typing](case["text"])
        state = labeler_for(*case["terms"], language=case["lang"]).label(text).labels["x"]
        if state != case["state"]:
            wrong.append((text, case["state"], state))
    assert wrong == []


@pytest.mark.parametrize("typing", TYPINGS)
def test_each_french_mammography_report_gets_its_surgery_and_side(typing):
    labeler = builtin_labeler("breast-surgery-fr")
    found = [(case, labeler.label(TYPINGS[typing](case["text"])).labels) for case in SURGERY]
    assert [(case["text"], labels) for case, labels in found if labels != case["labels"]] == []


@functools.cache
def builtin_labeler(name):
    return RuleLabeler(load_scheme(name))


@pytest.mark.parametrize("kind", dict.fromkeys(case["kind"] for case in WORDING))
def test_each_kind_of_wording_gets_its_labels(labeler_for, kind):
    wrong = []
    for case in (case for case in WORDING if case["kind"] == kind):
        name = case.get("scheme")
        labeler = builtin_labeler(name) if name else labeler_for(*case["terms"], language=case["lang"])
        for typing in ("as given", "decomposed", "with Windows line ends"):
            labels = labeler.label(TYPINGS[typing](case["text"])).labels
            if (found := {key: labels[key] for key in case["expect"]}) != case["expect"]:
                wrong.append((case["text"], typing, found))
    assert wrong == []


def test_more_french_mammography_reports_get_their_surgery_and_side():
    found = [
        (case, builtin_labeler("breast-surgery-fr").label(case["text"]).labels)
        for case in read("mammography-fr.jsonl")
    ]
    assert [(case["text"], labels) for case, labels in found if labels != case["labels"]] == []


def test_a_blank_line_after_every_wrapped_line_changes_no_english_sentence(labeler_for):
    english = [case for case in CONTEXT if case["lang"] == "en"]
    spaced = [(case, wrapped(case["text"], 40).replace("\n", "\n\n")) for case in english]
    assert [
        text for case, text in spaced if labeler_for(*case["terms"]).label(text).labels["x"] != case["state"]
    ] == []


def test_state_at_agrees_with_label_on_every_mention(labeler_for):
    for case in CONTEXT:
        labeler = labeler_for(*case["terms"], language=case["lang"])
        for mention in labeler.label(case["text"]).mentions:
            found = labeler.state_at(case["text"], mention.range)
            assert (found.state, found.cue, found.side) == (mention.state, mention.cue, mention.side)
