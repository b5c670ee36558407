"""Invented, model-labelled sentences and reports, each also as other people would type it."""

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
    labeler = RuleLabeler(load_scheme("breast-surgery-fr"))
    found = [(case, labeler.label(TYPINGS[typing](case["text"])).labels) for case in SURGERY]
    assert [(case["text"], labels) for case, labels in found if labels != case["labels"]] == []


def test_state_at_agrees_with_label_on_every_mention(labeler_for):
    for case in CONTEXT:
        labeler = labeler_for(*case["terms"], language=case["lang"])
        for mention in labeler.label(case["text"]).mentions:
            found = labeler.state_at(case["text"], mention.range)
            assert (found.state, found.cue, found.side) == (mention.state, mention.cue, mention.side)
