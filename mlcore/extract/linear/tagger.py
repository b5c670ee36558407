"""The linear tagger: a scorer's guesses, blended with the gazetteer's matches, and joined where in pieces."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple, Self

from mlcore.annotation import Span
from mlcore.extract import merging
from mlcore.extract.gazetteer.finder import LIKELY
from mlcore.extract.linear.blending import Candidate, Match, candidates
from mlcore.extract.linear.pieces import Joiner
from mlcore.extract.linear.scorer import Scorer
from mlcore.extract.logit import Arrays, Logit
from mlcore.extract.merging import FAINT, Chances
from mlcore.extract.passages import WORD, Passage
from mlcore.extract.reports import Memory, Report, moved
from mlcore.scheme import Scheme

# Sums vary in their last digits with the company that a sentence is scored in.
_DIGITS = 6
# A known phrase brings its code, which is slow to look up, so it stays unless it is less likely than this.
_LEAST_CODED = 0.1


class Sentence(NamedTuple):
    """All that the tagger's answer depends on. Its spans count from its own start."""

    text: str
    matches: tuple[Match, ...]
    # A neural tagger's probabilities, where there is one.
    opinion: tuple[tuple[Span, float], ...] | None = None

    @property
    def passage(self) -> Passage:
        return Passage(self.text, [word.span() for word in WORD.finditer(self.text)])


class Weighed(NamedTuple):
    # Faint guesses too.
    chances: Chances
    suggested: set[Span]
    # What it would have suggested without a neural tagger's opinion.
    alone: set[Span]


class _Answer(NamedTuple):
    """One span's part of `Weighed`."""

    span: Span
    chance: float
    is_suggested: bool
    is_suggested_alone: bool


def sentences_of(report: Report, matches: Sequence[Match], opinion: Chances | None = None) -> list[Sentence]:
    matched = {match.span: match for match in matches}
    sentences = [
        Sentence(text, tuple([Match(moved(span, -at), *matched[span][1:]) for span in spans]))
        for at, text, spans in report.by_sentence(matched)
    ]
    if opinion is None:
        return sentences
    return [
        sentence._replace(opinion=tuple((moved(span, -at), opinion[span]) for span in spans))
        for sentence, (at, _, spans) in zip(sentences, report.by_sentence(opinion), strict=True)
    ]


def candidates_in(
    sentences: Sequence[Sentence], passages: Sequence[Passage], scorer: Scorer
) -> list[list[Candidate]]:
    return [
        candidates(sentence.text, sentence.matches, {passage.span(mark): it for mark, it in guessed.items()})
        for sentence, passage, guessed in zip(sentences, passages, scorer.guess(passages), strict=True)
    ]


@dataclass(frozen=True, eq=False)
class LinearTagger:
    scheme: Scheme
    scorer: Scorer
    blender: Logit
    # From this probability on, a span is suggested.
    least: float
    joiner: Joiner
    # The types of which the gold never has two on the same words.
    flat: list[str]

    @classmethod
    def load(cls, fields: dict[str, Any], arrays: Arrays, scheme: Scheme) -> Self:
        return cls(
            scheme,
            Scorer.from_arrays(arrays, scheme.language, fields["labels"]),
            Logit.from_arrays(arrays, "blender"),
            fields["least"],
            Joiner(**fields["joiner"], logit=Logit.from_arrays(arrays, "joiner")),
            fields["flat"],
        )

    def stored(self) -> tuple[dict[str, Any], Arrays]:
        joiner = {name: value for name, value in vars(self.joiner).items() if name != "logit"}
        arrays = (
            self.scorer.as_arrays()
            | self.blender.as_arrays("blender")
            | self.joiner.logit.as_arrays("joiner")
        )
        return {
            "labels": self.scorer.labels,
            "least": self.least,
            "joiner": joiner,
            "flat": self.flat,
        }, arrays

    def weigh(self, reports: Sequence[Report], sentences: Sequence[list[Sentence]]) -> list[Weighed]:
        """`sentences` holds each report's `sentences_of`."""
        answers = iter(self._memory.answers([sentence for own in sentences for sentence in own]))
        found = []
        for report in reports:
            whole = Weighed({}, set(), set())
            for at, answer in zip(report.starts, answers, strict=False):
                for span, chance, is_suggested, is_alone in answer:
                    whole.chances[placed := moved(span, at)] = chance
                    if is_suggested:
                        whole.suggested.add(placed)
                    if is_alone:
                        whole.alone.add(placed)
            found.append(whole)
        return found

    @cached_property
    def _memory(self) -> Memory[Sentence, list[_Answer]]:
        return Memory(self._weigh)

    def _weigh(self, sentences: list[Sentence]) -> list[list[_Answer]]:
        passages = [sentence.passage for sentence in sentences]
        listed = candidates_in(sentences, passages, self.scorer)
        everyone = [it for own in listed for it in own]
        blended = iter(self.blender.chances([it.features for it in everyone], [it.prior for it in everyone]))
        alone = [dict(zip((it.span for it in own), islice(blended, len(own)), strict=True)) for own in listed]
        together = [
            own if it.opinion is None else merging.averaged(own, dict(it.opinion))
            for it, own in zip(sentences, alone, strict=True)
        ]
        answers = []
        in_pieces = self._in_pieces(passages, together)
        for sentence, own, chances, joined in zip(sentences, alone, together, in_pieces, strict=True):
            suggested = merging.without_rivals(chances, self.least) | joined.keys()
            coded = [span for span in self._coded(sentence) if chances[span] >= _LEAST_CODED]
            chances = chances | {span: max(it, chances.get(span, 0)) for span, it in joined.items()}
            ranked = [span for _, span in sorted((-chances[it], it) for it in suggested)]
            suggested = merging.without_nested([*coded, *ranked], self.flat)
            answers.append(
                [
                    _Answer(span, round(chance, _DIGITS), span in suggested, own.get(span, 0) >= self.least)
                    for span, chance in chances.items()
                    if chance >= FAINT
                ]
            )
        return answers

    def _coded(self, sentence: Sentence) -> list[Span]:
        types = self.scheme.span_types
        return [it.span for it in sentence.matches if it.share >= LIKELY and types[it.span.label].codes]

    def _in_pieces(self, passages: list[Passage], chances: list[Chances]) -> list[Chances]:
        if not self.joiner.labels:
            return [{} for _ in passages]
        likely = [
            {mark: chance for span, chance in own.items() if chance >= FAINT and (mark := passage.mark(span))}
            for passage, own in zip(passages, chances, strict=True)
        ]
        return [
            {passage.span(mark): chance for mark, chance in marks.items()}
            for passage, marks in zip(passages, self.joiner.join(self.scorer, passages, likely), strict=True)
        ]
