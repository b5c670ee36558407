"""Phrase lists, and the report that is written from them.

In a phrase, `(a|b|)` offers alternatives, `{name}` is filled in, and square brackets print as round ones.
After ` => ` come the labels that it states: `+key` present, `?key` uncertain, `-key` absent.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from random import Random
from typing import Any, TypeVar

import yaml

from mlcore.scheme import ABSENT, PRESENT, STRENGTH, UNCERTAIN

T = TypeVar("T")

_STATES = {"+": PRESENT, "?": UNCERTAIN, "-": ABSENT}
_ALTERNATIVES = re.compile(r"\(([^()]*)\)")


@cache
def load(name: str) -> Any:
    return yaml.safe_load((Path(__file__).with_name("wording") / f"{name}.yaml").read_bytes())


@cache
def parse(phrase: str) -> tuple[list[str], dict[str, str]]:
    """Every wording of a phrase, and the labels that it states."""
    pattern, _, marks = phrase.partition(" => ")
    return list(dict.fromkeys(_expand(pattern))), {mark[1:]: _STATES[mark[0]] for mark in marks.split()}


def _expand(pattern: str) -> list[str]:
    match = _ALTERNATIVES.search(pattern)
    if match is None:
        wording = re.sub(" +", " ", pattern).strip(" ").replace(" .", ".").replace(" ,", ",")
        return [wording.replace("[", "(").replace("]", ")")]
    before, after = pattern[: match.start()], pattern[match.end() :]
    return [wording for option in match[1].split("|") for wording in _expand(before + option + after)]


def pick(rng: Random, options: Sequence[T]) -> T:
    """Like `rng.choice`, in a third of the time."""
    return options[int(rng.random() * len(options))]


@dataclass
class Draft:
    """A report being written. Its labels are those of the phrases used, so text and truth cannot part."""

    rng: Random
    slots: dict[str, Any]
    labels: dict[str, str] = field(default_factory=dict)

    def say(self, phrases: Sequence[str]) -> str:
        wordings, labels = parse(pick(self.rng, phrases))
        for key, state in labels.items():
            if STRENGTH[state] > STRENGTH.get(self.labels.get(key, ""), 0):
                self.labels[key] = state
        sentence = pick(self.rng, wordings)
        if "{" in sentence:
            sentence = sentence.format_map(self.slots)
        return sentence[:1].upper() + sentence[1:]

    def maybe(self, chance: float, phrases: Sequence[str], avoiding: Collection[str] = ()) -> list[str]:
        """By chance, one sentence that says nothing about the labels in `avoiding`."""
        if self.rng.random() >= chance:
            return []
        if avoiding:
            phrases = [phrase for phrase in phrases if parse(phrase)[1].keys().isdisjoint(avoiding)]
        return [self.say(phrases)] if phrases else []
