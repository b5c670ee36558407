"""Finds the words for a finding that the model asserts and the rules did not."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from mlcore.findings.questions import Report
from mlcore.hashing import code
from mlcore.records import Record
from mlcore.scheme import Label
from mlcore.text import TOKEN, Ranges

# A word names a label if this share of the read reports that hold it assert the label.
_LEAST_SHARE, _LEAST_REPORTS, _SHRINKAGE = 0.3, 2, 2


@dataclass(frozen=True)
class Anchors:
    # By the code of a label's key with a word: how well the word tells of the label.
    worth: dict[int, float]

    @classmethod
    def fit(cls, labels: Sequence[Label], gold: Sequence[tuple[Report, Record]]) -> Self:
        words = [{word for word, _ in report.words() if word.isalpha()} for report, _ in gold]
        worth = {}
        for label in labels:
            states = [(record.labels or {}).get(label.key) for _, record in gold]
            seen, asserting = Counter[str](), Counter[str]()
            for own, state in zip(words, states, strict=True):
                seen.update(own if state else ())
                asserting.update(own if state in label.assertions else ())
            for word, count in asserting.items():
                share = count / (seen[word] + _SHRINKAGE)
                if count >= _LEAST_REPORTS and share >= _LEAST_SHARE:
                    worth[code(f"{label.key} {word}")] = share * count**0.25
        return cls(worth)

    def find(self, key: str, report: Report) -> Ranges:
        """A mention that the rules took for a denial, or else the most telling word, if any."""
        denied = [it.range for it in report.result.mentions if it.label == key]
        scored = ((self.worth.get(code(f"{key} {word}"), 0), -start) for word, start in report.words())
        worth, start = max(scored, default=(0, 0))
        if denied or not worth or (word := TOKEN.match(report.text, -start)) is None:
            return tuple(denied[:1])
        return (word.span(),)
