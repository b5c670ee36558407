"""The cues of one sentence. Positions count tokens."""

from bisect import bisect_left
from functools import cache, lru_cache
from itertools import starmap
from typing import NamedTuple

from mlcore.rules.matcher import Matcher
from mlcore.text.languages import WORDS_REMEMBERED, Language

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
    [
        "negation before",
        "negation after",
        "negation either",
        "negation next",
        "removal before",
        "removal after",
    ]
)
REMOVALS = frozenset(["removal before", "removal after"])
SIDES = frozenset(["left", "right", "both"])
ENDS = frozenset(["turn", "stop", "patient"])
CLAUSE_ENDS = ENDS | BEFORE
JOINS = frozenset([",", ":", "and", "or"])
# The tokens that stand for an empty box before a finding, and for a question with no box ticked.
UNTICKED, UNANSWERED = "0unticked", "0unanswered"
_MARKS = {
    ",": ",", ":": ":", "[": "(", "]": ")", ";": "turn",
    UNTICKED: "negation before", f"(|:) {UNANSWERED}": "hypothetical after",
}  # fmt: skip


class Cue(NamedTuple):
    start: int
    end: int
    roles: Roles


@cache
def cue_matcher(language: Language) -> Matcher[str]:
    patterns = [(language.fill(cue), str(role)) for role, cues in language.cues.items() for cue in cues]
    # "Resolving" is not "resolved", so cues are not lemmatised.
    return Matcher([*patterns, *_MARKS.items()], language, inflect=False)


@lru_cache(WORDS_REMEMBERED)
def roles_of(word: str, language: Language) -> Roles:
    """The roles of a word that stands alone."""
    return frozenset().union(*[roles for _, _, roles in cue_matcher(language).find_longest([word])])


class Cues:
    def __init__(self, words: list[str], language: Language) -> None:
        self.words = words
        self.language = language
        self._classes: Roles | None = None
        self.replace(list(starmap(Cue, cue_matcher(language).find_longest(words))))

    def replace(self, cues: list[Cue]) -> None:
        self.all = cues
        self.roles: Roles = frozenset().union(*[cue.roles for cue in cues])
        self._starts = [cue.start for cue in cues]

    @property
    def classes(self) -> Roles:
        """The classes of all the words."""
        if self._classes is None:
            self._classes = frozenset().union(*map(self.language.classes, self.words))
        return self._classes

    def has(self, word_class: str, start: int, end: int) -> bool:
        """Whether any word from `start` up to `end` is of this class."""
        return any(word_class in classes for classes in map(self.language.classes, self.words[start:end]))

    def left_of(self, start: int, end: int) -> list[Cue]:
        """The cues in reach before a mention, nearest first."""
        left = self.between(start - REACH, start)
        if left and left[-1].end > start and NEGATIONS.isdisjoint(left[-1].roles):
            # "Cannot rule A out" is one cue. But the term "change in vision" leaves only the "no" of
            # the cue "no change in".
            encloses = left[-1].end > end and not BEFORE.isdisjoint(left[-1].roles)
            left += [] if encloses else self._find(left.pop().start, start)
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
