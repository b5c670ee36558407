"""Sentences and the rules' mentions in them, in a form that is equal wherever a sentence repeats."""

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from mlcore.annotation import LabelEncoder
from mlcore.rules import RuleResult
from mlcore.scheme import ABSENT, PRESENT, UNCERTAIN

# How strongly the mentions speak for a label. An option of a choice counts as affirmed.
SILENT, DENIED, NEARLY_HEDGED, NEARLY_AFFIRMED, HEDGED, AFFIRMED = STRENGTHS = range(6)
_STRENGTH = {ABSENT: DENIED, UNCERTAIN: HEDGED, PRESENT: AFFIRMED}
NEAR_MISS_STEP = HEDGED - NEARLY_HEDGED


class SentenceMention(NamedTuple):
    """A mention, placed within its sentence."""

    label: str
    state: str
    start: int
    end: int
    historical: bool = False
    side: str | None = None
    is_near_miss: bool = False


class Sentence(NamedTuple):
    text: str
    found: tuple[SentenceMention, ...]


def counted_sentences(text: str, result: RuleResult) -> list[Sentence]:
    found: dict[tuple[int, int], list[SentenceMention]] = {sentence: [] for sentence in result.sentences}
    for mention in result.mentions:
        start, end, offset = *mention.range, mention.sentence[0]
        found.setdefault(mention.sentence, []).append(
            SentenceMention(
                mention.label, mention.state, start - offset, end - offset, mention.historical, mention.side
            )
        )
    return [Sentence(text[start:end], tuple(mentions)) for (start, end), mentions in found.items()]


@dataclass(frozen=True)
class Mentions:
    """Each mention of each distinct sentence, once for every label that it bears on."""

    found: list[SentenceMention]
    sentence: np.ndarray
    label: np.ndarray
    strength: np.ndarray
    # Sentences by mentions.
    in_sentence: sparse.csr_array

    @classmethod
    def collect(
        cls,
        encoder: LabelEncoder,
        distinct: Sequence[Sentence],
        near_misses: Iterable[tuple[int, SentenceMention]],
    ) -> Self:
        bearing = _bearing(encoder)
        exact = ((number, mention) for number, sentence in enumerate(distinct) for mention in sentence.found)
        found, table = [], array("i")
        for number, mention in chain(exact, near_misses):
            for place, strength in bearing[mention.label, mention.state]:
                found.append(mention)
                table.extend((number, place, strength - NEAR_MISS_STEP * mention.is_near_miss))
        sentences, labels, strengths = np.array(table, dtype=np.int32).reshape(-1, 3).T
        shape = (len(distinct), len(found))
        in_sentence = sparse.csr_array(
            (np.ones(len(found), dtype=bool), (sentences, np.arange(len(found)))), shape
        )
        return cls(found, sentences, labels, strengths.astype(np.int16), in_sentence)


def _bearing(encoder: LabelEncoder) -> dict[tuple[str, str], list[tuple[int, int]]]:
    """For a mention's label and state, the labels that it bears on, and how strongly."""
    bearing = {}
    for label in encoder.labels:
        strengths = _STRENGTH if label.HAS_PRESENCE else dict.fromkeys(label.states, AFFIRMED)
        raised = [label]
        while (top := raised[-1]).parent and "up" in top.propagate and top.HAS_PRESENCE:
            raised.append(encoder.scheme.by_key[top.parent])
        # A choice is answered by the words around its parent's mentions.
        choices = [child for parent in raised for child in encoder.scheme.values_of(parent.key)]
        for state, strength in strengths.items():
            reached = [label] if strength == DENIED else raised + choices
            bearing[label.key, state] = [(encoder.place[other.key], strength) for other in reached]
    return bearing
