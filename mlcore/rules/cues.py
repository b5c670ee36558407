"""The cues of one sentence, and how the words around one change its role. Positions count tokens."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cache, lru_cache

from mlcore.rules.matcher import Matcher
from mlcore.text import WORDS_REMEMBERED, Language
from mlcore.text.patterns import END
from mlcore.text.tokens import IMPLIED_COLON

# How many tokens a cue reaches. It also keeps a report with no full stops linear.
REACH = 50

Roles = frozenset[str]
_EITHER = frozenset(["negation either", "hedge either"])
BEFORE = _EITHER | {"negation before", "removal before", "hedge before", "hypothetical before"}
AFTER = _EITHER | {"negation after", "hedge after", "hypothetical after"}
DENIALS = frozenset(["negation before", "negation after", "negation either", "negation next"])
REMOVALS = frozenset(["removal before", "removal after"])
NEGATIONS = DENIALS | REMOVALS
HEDGES = frozenset(["hedge before", "hedge after", "hedge either"])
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
_COLONS = (":", IMPLIED_COLON, "?", "(")
_ANSWER_ENDS = (END, ",", ";", ")")
_DEPENDENT = frozenset(
    [":", "(", "undoing", "weighing before", "weighing after", "looking", "caveat", "hedge either"]
)
_PHRASE_ENDS = ENDS | JOINS | {"with"}
_LONGEST_FILLING = 6


# Never changed, but quicker to build and read than a named tuple or a frozen class.
@dataclass(slots=True, order=True)
class Cue:
    start: int
    end: int
    roles: Roles

    def playing(self, role: str) -> "Cue":
        return Cue(self.start, self.end, frozenset([role]))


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
        found = cue_matcher(language).find_longest(words)
        self.replace([Cue(start, end, roles) for start, end, roles in found])

    def replace(self, cues: list[Cue]) -> None:
        self.all = cues
        self.roles: Roles = frozenset().union(*[cue.roles for cue in cues])
        self._starts = [cue.start for cue in cues]

    @property
    def classes(self) -> Roles:
        """The classes of all the words."""
        if self._classes is None:
            self._classes = frozenset().union(*filter(None, map(self.language.classes, self.words)))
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
        for cut in self.between(position - 1, position) if "pseudo" in self.roles else ():
            if cut.end > position and "pseudo" in cut.roles:
                # The term "culture" leaves only the "negative" of the cue "culture negative".
                return self._find(position, position + REACH)
        return self.between(position, position + REACH)

    def near(self, start: int, end: int) -> list[Cue]:
        return self.between(start - REACH, end + REACH)

    def between(self, start: int, end: int) -> list[Cue]:
        return self.all[bisect_left(self._starts, start) : bisect_left(self._starts, end)]

    def _find(self, first: int, last: int) -> list[Cue]:
        found = cue_matcher(self.language).find_longest(self.words[first:last])
        return [Cue(first + start, first + end, roles) for start, end, roles in found]


def read_cues(words: list[str], language: Language) -> Cues:
    cues = Cues(words, language)
    if not _DEPENDENT.isdisjoint(cues.roles) or "?" in words:
        revised: list[Cue] = []
        for cue in cues.all:
            if "undoing" in cue.roles:
                _undo(revised)
            if "hedge either" in cue.roles and _compares_numbers(words, cue):
                cue = cue.playing("pseudo")
            cue = _as_answer(cues, _as_supposed(cues, cue))
            while revised and revised[-1].start >= cue.start:
                revised.pop()
            revised.append(cue)
        cues.replace(revised)
    return cues


def _compares_numbers(words: list[str], cue: Cue) -> bool:
    """The "vs" of "18 vs 25 mm" weighs no two diagnoses."""
    before = words[max(cue.start - REACH, 0) : cue.start]
    return cue.end < len(words) and words[cue.end][0].isdigit() and any(it[0].isdigit() for it in before)


def _undo(earlier: list[Cue]) -> None:
    """What was "removed and reinserted", or "withdrawn by 2 cm", is still there."""
    for number in range(len(earlier) - 1, max(len(earlier) - REACH, 0) - 1, -1):
        roles = earlier[number].roles
        if not roles.isdisjoint(["negation after", "negation either", "removal before", "removal after"]):
            earlier[number] = earlier[number].playing("pseudo")
            return
        if not _PHRASE_ENDS.isdisjoint(roles):
            return


def _as_supposed(cues: Cues, cue: Cue) -> Cue:
    """To consider a diagnosis is to hedge it, and to consider a procedure is to plan it.

    What a limited study is said to look for is not said to be there, nor is what "may be missed", unless
    it is "the" one.
    """
    if "weighing before" in cue.roles:
        ends = (each.start for each in cues.between(cue.end, cue.end + REACH) if each.roles & _PHRASE_ENDS)
        is_plan = cues.has("procedure", cue.end, next(ends, cue.end + REACH))
        return cue.playing("hypothetical before" if is_plan else "hedge before")
    if "weighing after" in cue.roles:
        is_plan = cues.has("procedure", _phrase_start(cues, cue), cue.start)
        return cue.playing("hypothetical after" if is_plan else "hedge after")
    if "caveat" in cue.roles:
        is_known = cues.has("definite", _phrase_start(cues, cue), cue.start)
        return cue.playing("stop" if is_known else "hypothetical after")
    if "looking" in cue.roles and cues.has("limit", max(cue.start - REACH, 0), cue.end + REACH):
        return cue.playing("hypothetical before")
    return cue


def _phrase_start(cues: Cues, cue: Cue) -> int:
    ends = [each.end for each in cues.between(cue.start - REACH, cue.start) if each.roles & _PHRASE_ENDS]
    return max([cue.start - REACH, 0, *ends])


def _as_answer(cues: Cues, cue: Cue) -> Cue:
    """A cue that is all of a field's answer is about the field's name: "Effusion: there is none"."""
    if AFTER.isdisjoint(cue.roles) and BEFORE.isdisjoint(cue.roles):
        return cue
    colon = cue.start if cues.words[cue.start] in _COLONS else _past_fillers(cues, cue.start - 1, -1)
    if cues.words[colon] not in _COLONS:
        return cue
    is_closed = cues.words[cue.end - 1] in _ANSWER_ENDS
    if not (is_closed or cues.words[_past_fillers(cues, cue.end, 1)] in _ANSWER_ENDS):
        return cue
    if not NEGATIONS.isdisjoint(cue.roles - {"negation next"}):
        return Cue(colon, cue.end, frozenset(["negation after"]))
    is_hedge = not cue.roles.isdisjoint(["hedge before", "hedge after"])
    return Cue(colon, cue.end, frozenset(["hedge after"])) if is_hedge else cue


def _past_fillers(cues: Cues, position: int, step: int) -> int:
    for _ in range(_LONGEST_FILLING):
        if not cues.has("filler", position, position + 1):
            break
        position += step
    return max(position, 0)
