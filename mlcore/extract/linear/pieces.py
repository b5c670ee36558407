"""Entities in two pieces, as in "[pain] in the chest and [in the arm]" or "[upper] and lower [lobes]".

A likely entity lends its head or its tail, and the other piece lies a little beyond it. Gold has few of them,
so the scorer, which has learned from all the unbroken entities, reads the pieces as if they stood together.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np

from mlcore.annotation import Rows
from mlcore.extract.linear.scorer import Scorer
from mlcore.extract.linear.words import Words
from mlcore.extract.logit import Features, Logit, design_of, log_odds
from mlcore.extract.passages import Mark, Passage
from mlcore.text import Range

Marks = Mapping[Mark, float]

_LEAST_LENDER, _LEAST_JOINED = 0.05, 0.0003
# In words.
_WIDEST_GAP, _WIDEST_PIECE = 8, 5
# Of the words that open or close a gap in gold, the commonest are looked for.
_JOINTS = 12
_AT_FIRST = -5.0
# Marking pieces takes far longer than deleting them, so some unlikely ones are suggested too: at most this
# many for each entity in pieces and for each entity of any kind, and none less likely than the last.
_SPARE_PER_BROKEN, _SPARE_PER_ENTITY, _LEAST_SUGGESTED = 1.5, 0.01, 0.04


class Proposal(NamedTuple):
    sentence: int
    mark: Mark
    # The probability of the entity that lends a piece.
    lender: float
    features: Features


@dataclass(frozen=True, eq=False)
class Joiner:
    # The types that gold has in pieces.
    labels: list[str]
    # Codes of the lemmas that may be a gap's first, and its last.
    openers: list[int]
    closers: list[int]
    # From this probability on, an entity in pieces is suggested.
    least: float = 1.0
    logit: Logit = field(default_factory=Logit)

    @classmethod
    def train(
        cls,
        gold: Sequence[Passage],
        folds: Sequence[tuple[Scorer, list[Passage]]],
        language: str,
        least: float,
    ) -> Self:
        """Each fold is a scorer, and gold that it has not seen. `least` is other entities' threshold."""
        joiner = cls._untaught(gold, language)
        examples, truth = [], []
        for scorer, sentences in folds:
            for it in joiner._proposals(
                scorer, sentences, [dict.fromkeys(it.marks, 1.0) for it in sentences]
            ):
                examples.append(it.features)
                truth.append(it.mark in sentences[it.sentence].marks)
        if not any(truth):
            return cls([], [], [])
        logit = Logit.fit(design_of(examples), truth, _AT_FIRST)
        pieces = [len(mark.ranges) for _, sentences in folds for it in sentences for mark in it.marks]
        spare = int(min(_SPARE_PER_BROKEN * pieces.count(2), _SPARE_PER_ENTITY * len(pieces)))
        unlikely = sorted(it for it in logit.chances(examples, _AT_FIRST) if _LEAST_SUGGESTED <= it < least)
        return replace(joiner, logit=logit, least=min([least, *unlikely[::-1][:spare]]))

    def join(self, scorer: Scorer, sentences: Sequence[Passage], likely: Sequence[Marks]) -> list[Marks]:
        """The entities in pieces that are worth suggesting, given the probabilities of the unbroken ones."""
        proposals = list(self._proposals(scorer, sentences, likely))
        found: list[dict[Mark, float]] = [{} for _ in sentences]
        for it, chance in zip(
            proposals, self.logit.chances([it.features for it in proposals], _AT_FIRST), strict=True
        ):
            if chance * it.lender >= self.least:
                found[it.sentence][it.mark] = chance * it.lender
        return list(found)

    @classmethod
    def _untaught(cls, gold: Sequence[Passage], language: str) -> Self:
        broken = [(it, mark) for it in gold for mark in it.marks if len(mark.ranges) == 2]
        words = Words([sentence for sentence, _ in broken], language)
        gaps = np.array([(mark.ranges[0][1], mark.ranges[1][0] - 1) for _, mark in broken], np.intp)
        openers, closers = (
            [lemma for lemma, _ in Counter(lemmas).most_common(_JOINTS)]
            for lemmas in words.lemma[gaps.reshape(-1, 2).T + words.starts].tolist()
        )
        return cls(sorted({mark.label for _, mark in broken}), openers, closers)

    def _proposals(
        self, scorer: Scorer, sentences: Sequence[Passage], likely: Sequence[Marks]
    ) -> Iterator[Proposal]:
        labels = set(self.labels).intersection(scorer.labels)
        if not labels:
            return
        words = Words(sentences, scorer.language)
        search = _Search(words, scorer, likely)
        loans = search.loans(labels, set(self.openers), set(self.closers))
        joined = _joined(scorer, words, list(loans))
        best: dict[tuple[int, ...], float] = {}
        for pieces, chance in joined.items():
            best |= {key: max(best.get(key, 0), chance) for key in pieces.rivalries}
        for pieces, chance in joined.items():
            features = search.features(pieces, loans[pieces])
            features["joined"] = 0.4 * (log_odds(chance) + 3)
            features |= {
                f"rival {key[0]}": 0.4 * (log_odds(chance) - log_odds(best[key])) for key in pieces.rivalries
            }
            sentence = int(words.sentence_of(np.array(pieces.start)))
            start, stop, resume, end = (at - int(words.starts[sentence]) for at in pieces[:4])
            yield Proposal(
                sentence, Mark(((start, stop), (resume, end)), pieces.label), loans[pieces].chance, features
            )


class _Pieces(NamedTuple):
    """Places in `Words`. The gap runs from `stop` to `resume`."""

    start: int
    stop: int
    resume: int
    end: int
    label: str

    @property
    def rivalries(self) -> list[tuple[int, ...]]:
        """Rivals differ in one bound alone."""
        start, stop, resume, end, _ = self
        return [(0, start, stop, resume), (1, start, resume, end), (2, stop, resume, end)]


class _Loan(NamedTuple):
    is_head: bool
    chance: float
    # The lender's bound that faces the other piece.
    edge: int


def _joined(scorer: Scorer, words: Words, proposed: list[_Pieces]) -> dict[_Pieces, float]:
    """What the scorer would make of each without its gap, if that is not next to nothing."""
    if not proposed:
        return {}
    start, stop, resume, end = np.array([it[:4] for it in proposed]).T[..., None]
    phrases: Rows = start + np.arange((stop - start + end - resume).max())
    phrases += (phrases >= stop) * (resume - stop)
    chances = scorer.chances(words, phrases * (phrases < end), _LEAST_JOINED)
    own = chances[np.arange(len(proposed)), [scorer.labels.index(it.label) for it in proposed]]
    return {it: chance for it, chance in zip(proposed, own.tolist(), strict=True) if chance >= _LEAST_JOINED}


class _Search:
    """Some sentences, with the probability of each unbroken entity in them."""

    def __init__(self, words: Words, scorer: Scorer, likely: Sequence[Marks]) -> None:
        self._lemma, self._shape, self._ending, self._is_word = (
            it.tolist() for it in (words.lemma, words.shape, words.ending, words.is_word)
        )
        self._may_start, self._may_end, self._may_hold = (it.tolist() for it in scorer.bounds.roles(words))
        self._runs: dict[Range, dict[str, float]] = {}
        for origin, marks in zip(words.starts.tolist(), likely, strict=True):
            for ((start, end), *others), label in marks:
                if not others:
                    chance = marks[Mark(((start, end),), label)]
                    self._runs.setdefault((origin + start, origin + end), {})[label] = chance

    def loans(self, labels: set[str], openers: set[int], closers: set[int]) -> dict[_Pieces, _Loan]:
        lenders = [
            (chance, run, label)
            for run, types in self._runs.items()
            for label, chance in types.items()
            if chance >= _LEAST_LENDER and label in labels
        ]
        loans: dict[_Pieces, _Loan] = {}
        # The likeliest lender wins, but one that reaches into the gap tells more than one that ends there.
        for chance, (start, end), label in sorted(lenders):
            for first, last in self._beyond(end, 1, closers, self._may_end):
                for stop in range(start + 1, min(end + 1, first)):
                    pieces = _Pieces(start, stop, first, last + 1, label)
                    if stop < end or pieces not in loans or loans[pieces].edge == end:
                        loans[pieces] = _Loan(True, chance, end)
            for last, first in self._beyond(start - 1, -1, openers, self._may_start):
                for resume in range(max(start, last + 2), end):
                    pieces = _Pieces(first, last + 1, resume, end, label)
                    if pieces not in loans or not loans[pieces].is_head:
                        loans[pieces] = _Loan(False, chance, start)
        return loans

    def _beyond(self, beside: int, step: int, joints: set[int], may_bound: list[bool]) -> Iterator[Range]:
        """The nearest and the furthest word of each run that lies beside a lender, or past a joint."""
        for near in range(beside, beside + step * _WIDEST_GAP, step):
            if not self._is_word[near]:
                return
            if near == beside or self._lemma[near - step] in joints:
                for far in range(near, near + step * _WIDEST_PIECE, step):
                    if not self._may_hold[far]:
                        break
                    if may_bound[far]:
                        yield near, far

    def features(self, pieces: _Pieces, loan: _Loan) -> Features:
        start, stop, resume, end, label = pieces
        lemma, may_start, side = self._lemma, self._may_start, f"head {loan.is_head}"
        # Twins are the like words of a list, as each "in" of "pain in the chest and in the arm".
        if loan.is_head:
            lent, other, joint, twins = (start, stop), (resume, end), resume - 1, (stop, resume)
            cut, beyond = loan.edge - stop, range(loan.edge, resume)
        else:
            lent, other, joint, twins = (resume, end), (start, stop), stop, (resume - 1, stop - 1)
            cut, beyond = resume - loan.edge, range(stop, loan.edge)
        is_cut, joint_lemma = cut > 0, lemma[joint] if beyond else ""
        build = f"{side} {is_cut} {may_start[twins[0]]} {may_start[twins[1]]}"
        alike = {"lemma": lemma, "ending": self._ending, "shape": self._shape}
        beside = {
            "stop": stop - 1,
            "opener": stop,
            "closer": resume - 1,
            "resume": resume,
            "last": end - 1,
            "after": end,
        }
        return {
            "any": 2.0,
            side: 1.0,
            f"type {label}": 0.5,
            f"{side} cut {is_cut}": 1.0,
            f"{side} joint {joint_lemma}": 1.0,
            f"{side} joint {joint_lemma} {is_cut}": 1.0,
            build: 1.0,
            f"{build} beyond {bool(beyond)}": 1.5,
            f"{build} joint {joint_lemma}": 1.0,
            f"{build} beyond {bool(beyond)} {may_start[end]}": 0.7,
            f"beyond {min(len(beyond), 3)} {is_cut}": 0.7,
            f"as long as the cut {np.sign(other[1] - other[0] - cut)} {is_cut}": 1.0,
            f"small words {sum(not it for it in may_start[other[0] + 1 : other[1]])}": 0.7,
            f"first width {stop - start}": 0.6,
            f"second width {end - resume}": 0.6,
            f"followed by {self._shape[end]} {may_start[end]}": 0.6,
            "gap": 0.2 * (resume - stop - 3),
            f"{side} lent is one": self._chance(*lent, label),
            f"{side} other is one": 2 * self._chance(*other, label),
            f"{side} other is any {is_cut}": self._chance(*other),
            "whole is one": self._chance(start, end, label),
            "other starts one": 2 * self._best([other[0]], label),
            "other holds one": 2 * self._best([other[0] + 1], label),
            "gap holds one": 2 * self._best(beyond, label),
            "end is crossed": max(
                self._chance(end - back, end + on) for back in (1, 2, 3) for on in (1, 2, 3)
            ),
            **{f"{side} twins {name} {it[twins[0]] == it[twins[1]]}": 0.6 for name, it in alike.items()},
            **{f"{name} {lemma[at]}": 0.6 for name, at in beside.items()},
        }

    def _chance(self, start: int, end: int, label: str = "") -> float:
        """Without a label, that of its likeliest type."""
        types = self._runs.get((start, end))
        return 0 if not types else types.get(label, 0) if label else max(types.values())

    def _best(self, starts: Sequence[int], label: str) -> float:
        return max((self._chance(at, at + width, label) for at in starts for width in (1, 2, 3)), default=0)
