"""The cues of one sentence, and how far each reaches. Positions count tokens."""

from bisect import bisect_left
from functools import cache
from typing import NamedTuple

from mlcore.rules.matcher import Matcher
from mlcore.text.languages import Language

# How many tokens a cue reaches. It also keeps a report with no full stops linear.
REACH = 50
# A shield, such as "in the", only covers the noun phrase that follows it.
_SHIELD_REACH = 4
_LONGEST_BARE_ITEM = 3

Roles = frozenset[str]
BEFORE = frozenset(["negation before", "negation either", "hedge before", "hedge either", "hypothetical before"])
AFTER = frozenset(["negation after", "negation either", "hedge after", "hedge either", "hypothetical after"])
NEGATIONS = frozenset(["negation before", "negation after", "negation either", "negation next"])
SIDES = frozenset(["left", "right", "both"])
ENDS = frozenset(["turn", "stop", "patient"])
JOINS = frozenset([",", ":", "and", "or"])
_ASSERTING = frozenset(["affirmer", "verb", "hedge before", "historical before"]) | SIDES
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
        self.all = list(map(Cue._make, cue_matcher(language).find_longest(words)))
        self.roles: Roles = frozenset().union(*[cue.roles for cue in self.all])
        self._starts = [cue.start for cue in self.all]
        self._words = words
        self._language = language

    def left_of(self, position: int) -> list[Cue]:
        """The cues in reach that start before `position`, nearest first."""
        return self.between(position - REACH, position)[::-1]

    def right_of(self, position: int) -> list[Cue]:
        """The cues in reach that end after `position`, nearest first."""
        first = bisect_left(self._starts, position)
        if first and self.all[first - 1].end > position:
            first -= 1
        return self.all[first : bisect_left(self._starts, position + REACH)]

    def near(self, start: int, end: int) -> list[Cue]:
        return self.between(start - REACH, end + REACH)

    def between(self, start: int, end: int) -> list[Cue]:
        return self.all[bisect_left(self._starts, start) : bisect_left(self._starts, end)]

    def only_links_follow(self, start: int, qualifier: Cue) -> bool:
        """Whether the phrase from `start` is the qualifier alone: "and on the right", not "and right A"."""
        lead = self._words[start : qualifier.start]
        following = self._words[qualifier.end]
        ends_phrase = not following.isalpha() or self._language.is_connector(following)
        return ends_phrase and (not lead or self._language.is_connector(lead[0]))

    def reaching_forward(self, start: int, end: int, left: list[Cue], right: list[Cue]) -> list[Cue]:
        """The cues before the words from `start` to `end` that govern them, nearest first."""
        reaching: list[Cue] = []
        shield, asserted, joined, in_or_list, depth = None, False, False, False, 0
        for number, cue in enumerate(left):
            roles = cue.roles
            # What is said inside closed brackets stays there.
            depth += (")" in roles) - ("(" in roles and depth > 0)
            if depth:
                continue
            if not BEFORE.isdisjoint(roles):
                if shield and (shield.start > cue.end or NEGATIONS.isdisjoint(roles)):
                    break
                reaching.append(cue)
                asserted = True
                if "or" in roles and not joined:
                    in_or_list = joined = True
            elif not (ENDS.isdisjoint(roles) and AFTER.isdisjoint(roles)):
                break
            elif not JOINS.isdisjoint(roles):
                opens_list = number + 1 < len(left) and left[number + 1].end == cue.start and ":" in roles
                in_or_list = in_or_list or "or" in roles
                if reaching and not in_or_list:
                    break
                if not (in_or_list or (opens_list and not BEFORE.isdisjoint(left[number + 1].roles))):
                    item = None if joined else start - cue.end
                    if not self._list_goes_on(cue, asserted, item, end, right):
                        break
                joined = True
            elif "shield" in roles and not joined and start - cue.end <= _SHIELD_REACH:
                shield = shield or cue
            elif not _ASSERTING.isdisjoint(roles):
                asserted = True
        return reaching

    def _list_goes_on(self, join: Cue, asserted: bool, lead: int | None, end: int, right: list[Cue]) -> bool:
        """Whether what follows a comma or an "and" is one more item, and not a statement of its own."""
        closed = "and" in join.roles
        own_item = True
        for cue in right:
            if "or" in cue.roles:
                if not (asserted and "hedge beside" in cue.roles and closed):
                    return "negation before" not in cue.roles or not asserted
                break
            if not (ENDS.isdisjoint(cue.roles) and BEFORE.isdisjoint(cue.roles)):
                break
            if not JOINS.isdisjoint(cue.roles):
                closed, own_item = closed or "and" in cue.roles or self._language.open_lists, False
            elif "verb" in cue.roles or (own_item and not _ASSERTING.isdisjoint(cue.roles)):
                asserted = asserted or own_item
                if "verb" in cue.roles:
                    break
        if asserted or ":" in join.roles:
            return False
        return lead is None or ((closed or self._language.open_lists) and lead <= _LONGEST_BARE_ITEM)

    def reaching_back(self, left: list[Cue], right: list[Cue]) -> Cue | None:
        """The cue after some words that governs them."""
        comma, closed, complete, depth = None, False, False, 0
        joined = False
        for cue in right:
            roles = cue.roles
            depth += "(" in roles
            if depth:
                depth -= ")" in roles
                continue
            if not AFTER.isdisjoint(roles):
                if comma is None or comma.end == cue.start:
                    # "Mild A and B cannot be excluded" affirms A; "the mild A and B have resolved" does not.
                    apart = complete or (NEGATIONS.isdisjoint(roles) and _is_asserted(left))
                    return None if joined and apart else cue
                return cue if closed and not complete and not _is_asserted(left) else None
            if not (ENDS.isdisjoint(roles) and BEFORE.isdisjoint(roles)):
                break
            if "," in roles:
                comma, closed = cue, False
            elif "and" in roles or "or" in roles:
                closed = joined = True
            elif ":" in roles:
                comma, closed = cue, False
            elif "verb" in roles and not joined:
                complete = True
        return None


def _is_asserted(left: list[Cue]) -> bool:
    for cue in left:
        if not (JOINS.isdisjoint(cue.roles) and ENDS.isdisjoint(cue.roles)):
            break
        if "affirmer" in cue.roles or "verb" in cue.roles:
            return True
    return False
