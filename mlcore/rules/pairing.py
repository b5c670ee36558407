"""Which of a sentence's qualifiers, such as "left" and "right", go with a mention."""

from mlcore.rules.cues import JOINS, Cue, Cues

# Little more than "and" stands between the halves of "left in 2010 and on the right".
_LONGEST_LINK = 7
# How much each kind of cue parts a qualifier from a mention.
_PARTING = {"and": 1, ",": 2, "negation before": 2, "turn": 8, "patient": 8}
_LATER_CLAUSE = 2


def accompanying(cues: Cues, start: int, end: int, qualifiers: list[Cue]) -> list[Cue]:
    """The qualifier that is closest in the sentence's structure, then any that is joined to it."""
    if len(qualifiers) < 2:
        return qualifiers
    following = sum(qualifier.start < start for qualifier in qualifiers)
    # One further off is never closer, unless it announces the clause, as in "left: ...".
    rivals = range(max(following - 2, 0), min(following + 1, len(qualifiers)))
    best = min(rivals, key=lambda number: _distance(cues, start, end, qualifiers[number]))
    for first in (best, best - 1):
        pair = qualifiers[max(first, 0) : first + 2]
        if len(pair) == 2 and _are_joined(cues, pair[0], pair[1], start, end):
            return pair if first == best else pair[::-1]
    return [qualifiers[best]]


def is_in_later_clause(cues: Cues, end: int, qualifier: Cue) -> bool:
    return any("," in cue.roles or "turn" in cue.roles for cue in cues.between(end, qualifier.start))


def _distance(cues: Cues, start: int, end: int, qualifier: Cue) -> tuple[int, int]:
    """How much parts them, then how many tokens."""
    follows = qualifier.start >= start
    first, last = (end, qualifier.start) if follows else (qualifier.end, start)
    parted = sum(_PARTING.get(role, 0) for cue in cues.between(first, last) for role in cue.roles)
    # In "left: A, B, right: C" a side belongs to what comes after it.
    if parted and cues.words[qualifier.end] == ":":
        parted = parted + _PARTING["turn"] if follows else 1
    if follows and is_in_later_clause(cues, end, qualifier):
        parted += _LATER_CLAUSE
    return parted, last - first


def _are_joined(cues: Cues, first: Cue, second: Cue, start: int, end: int) -> bool:
    if second.start - first.end > _LONGEST_LINK or (first.end <= start and end <= second.start):
        return False
    links = [cue for cue in cues.between(first.end, second.start) if not JOINS.isdisjoint(cue.roles)]
    if len(links) != 1 or links[0].roles.isdisjoint(["and", "or"]):
        return False
    if second.end <= start:
        return links[0].start == first.end
    # In "effusion on the left and right pneumothorax" the second side has a noun of its own.
    lead, following = cues.words[links[0].end : second.start], cues.words[second.end]
    is_connector = cues.language.is_connector
    return (not following.isalpha() or is_connector(following)) and (
        not lead or is_connector(lead[0]) or lead[0].isdigit()
    )
