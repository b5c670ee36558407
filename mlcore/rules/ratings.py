"""Which of the values that a report gives for a choice hold now, and which it only recalls or corrects."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import pairwise

from mlcore.rules.cues import REACH, SIDES, Cue, Cues
from mlcore.rules.layout import Tokens
from mlcore.rules.pairing import accompanying
from mlcore.rules.scales import Scale, scale_cues
from mlcore.text import Language, Range

_ARROW = re.compile(r"\s*(?:[-=]{1,2}>|[→⇒])\s*")
_CLAUSE_ENDS = (",", ";")
_PADDING = frozenset(["category", "filler", "dated"])


class Standing(IntEnum):
    """The values of the best standing in a report are those that count."""

    DENIED = 0
    PAST = 1
    # Perhaps past, or only supposed: "was 3", "if it grows, 4".
    DOUBTFUL = 2
    CURRENT = 3


@dataclass
class Rating:
    """A value, and what its sentence says of it."""

    option: str | None
    range: Range
    sentence: Range
    standing: Standing = Standing.CURRENT
    sides: frozenset[str] = frozenset()


class Judge:
    def __init__(self, scale: Scale, language: Language) -> None:
        self._scale = scale
        self._language = language
        self._matcher = scale_cues(language)

    def weigh(self, text: str, ratings: Sequence[Rating]) -> None:
        """Set the standing and the sides of each."""
        by_sentence: dict[Range, list[Rating]] = {}
        for rating in ratings:
            by_sentence.setdefault(rating.sentence, []).append(rating)
        for (start, end), own in by_sentence.items():
            tokens = Tokens(text[start:end])
            places = [tokens.touched(it.range[0] - start, it.range[1] - start) for it in own]
            sentence = _Sentence(tokens.words, self._cues(tokens.words), places, self._scale, self._language)
            for number, rating in enumerate(own):
                rating.standing, rating.sides = sentence.standing(number), sentence.sides(number)
            for first, second in pairwise(own):
                if _ARROW.fullmatch(text, first.range[1], second.range[0]):
                    first.standing = Standing.PAST

    def corrected(self, text: str, sentences: Sequence[Range], ratings: list[Rating]) -> list[Rating]:
        """Without those that an addendum overrules. One that names a side leaves the other side alone."""
        if len({rating.option for rating in ratings}) < 2:
            return ratings
        addenda = addenda_of(text, sentences, min(rating.range[1] for rating in ratings), self._language)
        kept = [it for it in ratings if not any(start <= it.range[1] <= end for start, end in addenda)]
        for start, end in addenda:
            added = [it for it in ratings if start <= it.range[1] <= end]
            sides = frozenset().union(*[it.sides or SIDES for it in added])
            if added:
                kept = [it for it in kept if it.sides and sides.isdisjoint([*it.sides, "both"])] + added
        return kept

    def has_legend(self, sentence: str) -> bool:
        return any("legend" in cue.roles for cue in self._cues(Tokens(sentence).words))

    def _cues(self, words: list[str]) -> list[Cue]:
        return [Cue(*found) for found in self._matcher.find_longest(words)]


def addenda_of(text: str, sentences: Sequence[Range], first: int, language: Language) -> list[Range]:
    """Each runs to the next, or to the original report, which may follow it with or without a heading.

    `first` is where the report first gives a value. An addendum that holds it stands at the top.
    """
    addenda: list[Range] = []
    is_open = False
    for start, end in sentences:
        tokens = Tokens(text[start:end])
        cues = [Cue(*found) for found in scale_cues(language).find_longest(tokens.words)]
        roles = {role: cue for cue in cues[::-1] for role in cue.roles}
        if is_open and addenda[-1][0] <= first <= addenda[-1][1]:
            is_open = text.count("\n", addenda[-1][1], start) < 2
        if "original" in roles:
            is_open = False
        elif cue := roles.get("correction"):
            addenda.append((start + tokens.range(cue.start, cue.end)[0], end))
            is_open = True
        elif is_open:
            addenda[-1] = addenda[-1][0], end
    return addenda


class _Sentence:
    """Positions count tokens. `places` are those of its values, in order."""

    def __init__(
        self, words: list[str], cues: list[Cue], places: list[Range], scale: Scale, language: Language
    ) -> None:
        self._words, self._places, self._scale = words, places, scale
        self._roles = {at: cue.roles for cue in cues for at in range(cue.start, cue.end)}
        self._says_same = any("same" in cue.roles for cue in cues)
        self._context = Cues(words, language)
        self._sides = [cue for cue in self._context.all if not SIDES.isdisjoint(cue.roles)]
        self._side_starts = [cue.start for cue in self._sides]

    def sides(self, number: int) -> frozenset[str]:
        start, end = self._places[number]
        near = self._sides[
            bisect_left(self._side_starts, start - REACH) : bisect_right(self._side_starts, end + REACH)
        ]
        return frozenset().union(
            *[cue.roles & SIDES for cue in accompanying(self._context, start, end, near)]
        )

    def standing(self, number: int) -> Standing:
        before = self._from_before(number)
        standing = min(Standing.CURRENT if before is None else before, self._from_after(number, before))
        if standing == Standing.PAST and self._says_same and len(self._places) == 1:
            return Standing.DOUBTFUL
        # "4 or 5" rates nothing for sure.
        pairs = pairwise(self._places[max(number - 1, 0) : number + 2])
        is_either = any(self._is_listed(first[1], second[0]) for first, second in pairs)
        return min(standing, Standing.DOUBTFUL) if is_either else standing

    def _from_before(self, number: int) -> Standing | None:
        """By the nearest cue that reaches it, if any."""
        end = self._places[number][1]
        floor = self._places[number - 1][1] if number else 0
        is_joined = in_clause = True
        has_mark = is_dated = False
        depth = 0
        for at in range(end - 2, max(floor, end - REACH) - 1, -1):
            word, roles = self._words[at], self._roles.get(at, frozenset())
            depth += (word == ")") - (word == "(" and depth > 0)
            if "supposed" in roles and not depth:
                return Standing.DOUBTFUL
            if depth or not in_clause:
                continue
            if not roles.isdisjoint(["now", "same", "becomes"]):
                if "becomes" in roles or not is_joined or "same" in roles or not self._opens(at, "past"):
                    in_clause = False
                    if "becomes" in roles and not self._is_supposed(at):
                        return Standing.CURRENT
            elif "past" in roles:
                return Standing.PAST if is_joined else Standing.DOUBTFUL
            elif "from" in roles and is_joined and not has_mark:
                return Standing.PAST
            elif "denial" in roles and is_joined and not has_mark:
                return Standing.DENIED
            elif word == ";" or (word == "," and not self._opens(at, "past")):
                in_clause = False
            is_dated = is_dated or ("dated" in roles and in_clause)
            has_mark = has_mark or (word in ",:(" and at < self._places[number][0])
            is_joined = is_joined and (at >= self._places[number][0] or self._is_padding(at))
        if number and end - floor < REACH and self._is_listed(floor, self._places[number][0]):
            # In "no 4 or 5" the second shares the first's standing.
            first = self._places[number - 1][0]
            if any("denial" in self._roles.get(at, ()) for at in range(first - 3, first)):
                return Standing.DENIED
        return Standing.DOUBTFUL if is_dated else None

    def _from_after(self, number: int, before: Standing | None) -> Standing:
        end = self._places[number][1]
        is_last = number + 1 == len(self._places)
        ceiling = min(len(self._words) if is_last else self._places[number + 1][1], end + REACH)
        if not is_last and self._is_replaced(end, ceiling, number):
            return Standing.PAST
        if before == Standing.CURRENT:
            return before
        clause = next((at for at in range(end, ceiling) if self._words[at] in _CLAUSE_ENDS), ceiling)
        # A cue that leads up to the next value is about that one.
        if clause == ceiling and not is_last:
            return Standing.CURRENT
        standing = Standing.CURRENT
        for at in range(end, clause):
            roles = self._roles.get(at, frozenset())
            if "past" in roles and self._is_phrase_end(at, clause):
                return Standing.PAST
            if "dated" in roles:
                standing = Standing.DOUBTFUL
            elif "same" in roles or self._words[at] == ":" or not self._is_padding(at):
                break
        return standing

    def _is_phrase_end(self, at: int, clause: int) -> bool:
        """Unlike the "prior" of "prior films are needed"."""
        return all(
            self._is_padding(it) or "past" in self._roles.get(it, ())
            for it in range(at + 1, min(at + 4, clause))
        )

    def _is_replaced(self, start: int, end: int, number: int) -> bool:
        """Whether this value becomes the next one, which is then not about another side."""
        between = [self._roles.get(at, frozenset()) for at in range(start, end)]
        if any("supposed" in roles for roles in between) or not any("becomes" in it for it in between):
            return False
        last = [roles for roles in between if not roles.isdisjoint(["becomes", "from", "past"])][-1]
        return "becomes" in last and self.sides(number) == self.sides(number + 1)

    def _is_supposed(self, at: int) -> bool:
        return any("supposed" in self._roles.get(it, ()) for it in range(max(at - REACH, 0), at))

    def _is_listed(self, start: int, end: int) -> bool:
        return (
            end - start == 1
            and self._words[start] != "/"
            and any("or" in cue.roles for cue in self._context.between(start, end))
        )

    def _opens(self, end: int, role: str) -> bool:
        """Whether the sentence has only such a cue and padding before this: "On the prior study,"."""
        if end > REACH:
            return False
        cued = [role in self._roles.get(at, ()) for at in range(1, end)]
        return any(cued) and all(it or self._is_padding(at) for at, it in enumerate(cued, 1))

    def _is_padding(self, at: int) -> bool:
        return not _PADDING.isdisjoint(self._roles.get(at, ())) or self._scale.is_padding(self._words[at])
