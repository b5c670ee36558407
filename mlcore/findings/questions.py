"""Turns what the rules found into questions with a few candidate answers each, for a model to choose from.

There is a question for each detail of each finding, one for each number label, and one on whether a finding
stands where its label has several. Each candidate has a prior, so that without gold the rules' answer wins.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from mlcore.annotation import Finding
from mlcore.rules import RuleResult, StatedValue
from mlcore.scheme import AXES, SIZE, Detail, Scheme
from mlcore.text import TOKEN, Range, Ranges

# In place of a detail's key. Neither can be one.
STANDS, NUMBER = " stands", " number"
# An option, or the numbers of a measurement. None: the report gives no value.
Answer = str | tuple[float, ...] | None

# Log odds against the rules' answer, before any gold.
_NO_VALUE, _FALLS, _UNSTATED = -3.7, -3.5, -7.5
_FREE_BESIDE, _TAKEN_BESIDE, _FREE_NEXT, _ELSEWHERE = -2.0, -3.5, -3.2, -6.0
_WINDOW, _MOST_BETWEEN, _MOST_MEASUREMENTS = 4, 8, 8
_DISTANCES = (1, 2, 4, 8, 16)


@dataclass(slots=True)
class Candidate:
    answer: Answer
    prior: float
    # What is true of it alone, in words that mean the same for every label.
    traits: list[str] = field(default_factory=list)
    evidence: Ranges = ()


@dataclass(slots=True)
class Question:
    label: str
    detail: str
    # The rules' answer comes first.
    candidates: list[Candidate]
    # Words and facts that bear on every candidate, each in its own way.
    context: list[str]


class Report:
    """One report as the rules read it, with its words."""

    def __init__(self, scheme: Scheme, text: str, result: RuleResult) -> None:
        self.scheme, self.text, self.result = scheme, text, result

    @cached_property
    def _tokens(self) -> tuple[list[int], list[str], list[int]]:
        """Where each word of a sentence that counts starts, the word, and its sentence's number."""
        starts, words, sentences = [], [], []
        for number, (start, end) in enumerate(self.result.sentences):
            for token in TOKEN.finditer(self.text, start, end):
                starts.append(token.start())
                words.append("0" if token[0][0].isdigit() else token[0].lower())
                sentences.append(number)
        return starts, words, sentences

    def words(self) -> Iterator[tuple[str, int]]:
        """Each word that counts, and where it starts."""
        starts, words, _ = self._tokens
        return zip(words, starts, strict=True)

    def _place(self, stretch: Range) -> Range:
        """The first of its words, and the one after its last."""
        starts = self._tokens[0]
        first = min(bisect_left(starts, stretch[0]), len(starts) - 1)
        return first, max(bisect_left(starts, stretch[1]), first + 1)

    def _said(self, stretch: Range) -> str:
        return " ".join(self._tokens[1][slice(*self._place(stretch))])

    def _around(self, stretch: Range, reach: int) -> Iterator[str]:
        _, words, sentences = self._tokens
        first, end = self._place(stretch)
        for at in (*range(max(first - reach, 0), first), *range(end, min(end + reach, len(words)))):
            if sentences[at] == sentences[first]:
                yield f"{'<' if at < first else '>'}{words[at]}"

    def about(self, finding: Finding, others: Sequence[Finding]) -> Iterator[Question]:
        """`others` are the report's other findings."""
        near = {f"named {self._said(it)}" for it in finding.ranges}
        near.update(word for it in finding.ranges for word in self._around(it, _WINDOW))
        if twins := [it for it in others if it.label == finding.label]:
            yield self._whether_it_stands(finding, twins, sorted(near))
        for key in self.scheme.by_key[finding.label].details:
            yield self._which_value(finding, self.scheme.detail_types[key], others, sorted(near))

    def about_number(self, key: str) -> Question | None:
        """None where the report does not name it."""
        ranges = tuple(it.range for it in self.result.mentions if it.label == key)
        if not ranges:
            return None
        given = self.result.labels.get(key)
        ruled = None if given is None else (float(given),)
        candidates = self._candidates(key, ruled, (), ranges, taken={})
        return Question(key, NUMBER, candidates, [])

    def _whether_it_stands(self, finding: Finding, twins: list[Finding], near: list[str]) -> Question:
        own = finding.details.items()
        facts = [
            f"is {finding.state}",
            f"{min(len(own), 3)} details",
            f"{min(len(finding.ranges), 2)} mentions",
            f"first {all(finding.ranges <= it.ranges for it in twins)}",
            f"adds nothing {any(own <= it.details.items() for it in twins)}",
            f"clashes {all(any(it.details.get(key, v) != v for key, v in own) for it in twins)}",
        ]
        candidates = [Candidate(STANDS, 0), Candidate(None, _FALLS, facts)]
        return Question(finding.label, STANDS, candidates, near)

    def _which_value(
        self, finding: Finding, detail: Detail, others: Sequence[Finding], near: list[str]
    ) -> Question:
        ruled, evidence = answer_of(finding, detail.key), finding.evidence.get(detail.key, ())
        taken = {
            stretch: f"{'same' if it.label == finding.label else 'other'} label"
            for it in others
            for ranges in it.evidence.values()
            for stretch in ranges
        }
        for key, ranges in finding.evidence.items():
            taken |= dict.fromkeys(ranges if key != detail.key else (), f"its {key}")
        candidates = self._candidates(detail.key, ruled, evidence, finding.ranges, taken)
        offered = {it.answer for it in candidates}
        candidates += [Candidate(it, _UNSTATED, ["unstated"]) for it in detail.options if it not in offered]
        context = [f"ruled {ruled if detail.options else ruled is not None}", "any"]
        context += sorted({f"from {self._said(it)}" for it in evidence})
        context += sorted({f"from {word}" for it in evidence for word in self._around(it, 2)})
        context += [f"{key} is {it}" for key, it in finding.details.items() if isinstance(it, str)]
        return Question(finding.label, detail.key, candidates, context + near)

    def _candidates(
        self, key: str, ruled: Answer, evidence: Ranges, mentions: Ranges, taken: dict[Range, str]
    ) -> list[Candidate]:
        """The rules' answer, no value, and each other value that the report states, by its nearest words."""
        stated: dict[Answer, Candidate] = {}
        for value in self.result.values:
            if value.key == key:
                candidate = self._stated(value, mentions, taken.get(value.range), value.range in evidence)
                if value.value not in stated or candidate.prior > stated[value.value].prior:
                    stated[value.value] = candidate
        own = stated.pop(ruled, None)
        first = Candidate(ruled, 0, ["ruled", *(f"ruled, {it}" for it in (own.traits if own else ()))])
        first.evidence = evidence or (own.evidence if own else ())
        others = sorted(stated.values(), key=lambda it: -it.prior)[:_MOST_MEASUREMENTS]
        return [first, *([] if ruled is None else [Candidate(None, _NO_VALUE, ["no value"])]), *others]

    def _stated(self, value: StatedValue, mentions: Ranges, owner: str | None, is_ruled: bool) -> Candidate:
        _, words, sentences = self._tokens
        first, end = self._place(value.range)
        traits = [f"taken by {owner}", f"says {self._said(value.range)}", *self._around(value.range, 1)]
        prior, where = _ELSEWHERE, "elsewhere"
        if mentions:
            start, stop = min(
                map(self._place, mentions),
                key=lambda it: (sentences[it[0]] != sentences[first], max(it[0] - end, first - it[1])),
            )
            between = words[end:start] if end <= start else words[stop:first]
            if sentences[start] == sentences[first]:
                prior = _TAKEN_BESIDE if owner else _FREE_BESIDE
                where = f"{'before' if end <= start else 'after'} {bisect_left(_DISTANCES, len(between))}"
                traits += [f"across {word}" for word in dict.fromkeys(between[:_MOST_BETWEEN])]
            elif sentences[start] + 1 == sentences[first]:
                prior, where = _ELSEWHERE if owner else _FREE_NEXT, "next sentence"
        return Candidate(value.value, 0 if is_ruled else prior, [where, *traits], (value.range,))


def answer_of(finding: Finding, key: str) -> Answer:
    value = finding.details.get(AXES) if key == SIZE and AXES in finding.details else finding.details.get(key)
    return value if value is None or isinstance(value, str | tuple) else (value,)
