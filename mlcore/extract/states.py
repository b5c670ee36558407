"""Whether an entity is present, absent or uncertain: the rules' reading, moved where readers differed."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.special import expit

from mlcore.annotation import SPAN_STATES, Floats, Span
from mlcore.extract.linear.words import lemma_of
from mlcore.extract.logit import Arrays, Features, Logit, design_of
from mlcore.extract.passages import WORD
from mlcore.extract.reports import Memory, Report
from mlcore.records import Record
from mlcore.rules import SpanRules
from mlcore.scheme import Scheme

# The log odds that the rules are right, before gold says more.
_TRUST = 3.0
# In characters, and then in words: how much is read on each side, and how much of that is near.
_CONTEXT, _NEAR = 200, 4


class _Mention(NamedTuple):
    before: str
    words: str
    after: str
    label: str
    # The rules' reading.
    state: str


@dataclass(frozen=True, eq=False)
class StateModel:
    language: str
    logit: Logit

    @classmethod
    def train(cls, scheme: Scheme, gold: Sequence[Record], rules: SpanRules) -> Self | None:
        """None if no reader has given a state."""
        cases: Counter[tuple[_Mention, str]] = Counter()
        for record in gold:
            if stated := {span.mention: span.state for span in record.spans or () if span.state}:
                mentions = _mentions(Report.read(record.text, rules), list(stated), rules)
                cases.update(zip(mentions, stated.values(), strict=True))
        if not cases:
            return None
        mentions = [mention for mention, _ in cases]
        design = design_of([_features(mention, scheme.language) for mention in mentions])
        truth = _one_of_states([state for _, state in cases])
        return cls(scheme.language, Logit.fit(design, truth, _priors(mentions), list(cases.values())))

    @classmethod
    def load(cls, fields: dict[str, Any], arrays: Arrays, scheme: Scheme) -> Self:
        return cls(scheme.language, Logit.from_arrays(arrays, "states"))

    def stored(self) -> tuple[dict[str, Any], Arrays]:
        return {}, self.logit.as_arrays("states")

    def read(
        self, reports: Sequence[Report], spans: Sequence[Sequence[Span]], rules: SpanRules
    ) -> list[list[tuple[str, float]]]:
        """For each report's spans, the likeliest state and its probability."""
        mentions = [_mentions(report, own, rules) for report, own in zip(reports, spans, strict=True)]
        answers = iter(self._memory.answers([mention for own in mentions for mention in own]))
        return [[next(answers) for _ in own] for own in mentions]

    @cached_property
    def _memory(self) -> Memory[_Mention, tuple[str, float]]:
        return Memory(self._read)

    def _read(self, mentions: list[_Mention]) -> list[tuple[str, float]]:
        design = design_of([_features(mention, self.language) for mention in mentions])
        chances = expit(_priors(mentions) + self.logit.shifts(design))
        best = chances.max(axis=1) / chances.sum(axis=1)
        return list(zip((SPAN_STATES[at] for at in chances.argmax(axis=1)), best.tolist(), strict=True))


def _mentions(report: Report, spans: Sequence[Span], rules: SpanRules) -> list[_Mention]:
    mentions, text = [], report.text
    for span, state in zip(spans, rules.states(text, spans), strict=True):
        (first, last), (start, end) = report.sentences[report.sentence_of(span)], span.extent
        before, after = text[max(first, start - _CONTEXT) : start], text[end : min(last, end + _CONTEXT)]
        mentions.append(_Mention(before, text[start:end][:_CONTEXT], after, span.label, state))
    return mentions


def _one_of_states(states: Sequence[str]) -> Floats:
    return np.array([[state == it for it in SPAN_STATES] for state in states], float)


def _priors(mentions: Sequence[_Mention]) -> Floats:
    return _TRUST * (2 * _one_of_states([mention.state for mention in mentions]) - 1)


def _features(mention: _Mention, language: str) -> Features:
    before, own, after = ([lemma_of(word, language) for word in WORD.findall(it)] for it in mention[:3])
    traits = {f"type {mention.label}": 0.5, **{f"in {word}": 0.4 for word in own}}
    for side, words in (("before", before[::-1]), ("after", after)):
        near = [*words, "", ""][:_NEAR]
        traits |= {f"{side} {word}": 0.4 for word in words}
        traits |= {f"near {side} {word}": 0.6 for word in near}
        traits |= {f"pair {side} {one} {other}": 0.5 for one, other in pairwise(near)}
        traits[f"just {side} {near[0]}"] = 0.7
    return {mention.state: 1.0, **traits, **{f"{mention.state} {name}": it for name, it in traits.items()}}
