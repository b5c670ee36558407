"""The cues of one sentence. Positions count tokens."""

from bisect import bisect_left
from functools import cache
from typing import NamedTuple

from mlcore.rules.matcher import Matcher
from mlcore.text.languages import Language

# How many tokens a cue reaches. It also keeps a report with no full stops linear.
REACH = 50

Roles = frozenset[str]
BEFORE = frozenset(
    [
        "negation before",
        "negation either",
        "removal before",
        "hedge before",
        "hedge either",
        "hypothetical before",
    ]
)
AFTER = frozenset(["negation after", "negation either", "hedge after", "hedge either", "hypothetical after"])
NEGATIONS = frozenset(
    ["negation before", "negation after", "negation either", "negation next", "removal before"]
)
SIDES = frozenset(["left", "right", "both"])
ENDS = frozenset(["turn", "stop", "patient"])
CLAUSE_ENDS = ENDS | BEFORE
JOINS = frozenset([",", ":", "and", "or"])
_MARKS = {",": ",", ":": ":", "[": "(", "]": ")", ";": "turn"}


class Cue(NamedTuple):
    start: int
    end: int
    roles: Roles


@cache
def cue_matcher(language: Language) -> Matcher[str]:
    patterns = [(language.fill(cue), str(role)) for role, cues in language.cues.items() for cue in cues]
    # "Resolving" is not "resolved", so cues are not lemmatised.
    return Matcher([*patterns, *_MARKS.items()], language, inflect=False)


class Cues:
    def __init__(self, words: list[str], language: Language) -> None:
        self.words = words
        self.language = language
        self.all = list(map(Cue._make, cue_matcher(language).find_longest(words)))
        self.roles: Roles = frozenset().union(*[cue.roles for cue in self.all])
        self._starts = [cue.start for cue in self.all]

    def left_of(self, position: int) -> list[Cue]:
        """The cues in reach before `position`, nearest first."""
        left = self.between(position - REACH, position)
        if left and left[-1].end > position and NEGATIONS.isdisjoint(left[-1].roles):
            # The term "change in vision" leaves only the "no" of the cue "no change in".
            left += self._find(left.pop().start, position)
        return left[::-1]

    def right_of(self, position: int) -> list[Cue]:
        """The cues in reach from `position` on, nearest first."""
        right = self.between(position, position + REACH)
        for cut in self.between(position - 1, position):
            if cut.end > position and "pseudo" in cut.roles:
                # The term "culture" leaves only the "negative" of the cue "culture negative".
                return self._find(position, position + REACH)
        return right

    def near(self, start: int, end: int) -> list[Cue]:
        return self.between(start - REACH, end + REACH)

    def between(self, start: int, end: int) -> list[Cue]:
        return self.all[bisect_left(self._starts, start) : bisect_left(self._starts, end)]

    def _find(self, first: int, last: int) -> list[Cue]:
        found = cue_matcher(self.language).find_longest(self.words[first:last])
        return [Cue(first + start, first + end, roles) for start, end, roles in found]
