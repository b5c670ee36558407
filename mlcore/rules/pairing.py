"""Which of a sentence's qualifiers, such as "left" and "right", go with a mention."""

from mlcore.rules.cues import JOINS, Cue, Cues

# Only "and", with an article or a preposition or two, stands between the halves of "left and right".
_LONGEST_LINK = 4


def accompanying(cues: Cues, start: int, end: int, qualifiers: list[Cue]) -> list[Cue]:
    """The qualifier that is closest in the sentence's structure, with any that are joined to it."""
    if not qualifiers:
        return []
    distances = [_distance(cues, start, end, qualifier) for qualifier in qualifiers]
    best = distances.index(min(distances))
    chosen = [qualifiers[best]]
    if best + 1 < len(qualifiers) and _are_joined(cues, qualifiers[best], qualifiers[best + 1], start, end):
        chosen.append(qualifiers[best + 1])
    elif best and _are_joined(cues, qualifiers[best - 1], qualifiers[best], start, end):
        chosen.append(qualifiers[best - 1])
    return chosen


def _distance(cues: Cues, start: int, end: int, qualifier: Cue) -> tuple[int, bool, int]:
    """Clauses crossed; then whether it lies in a later clause; then tokens crossed."""
    first, last = (end, qualifier.start) if qualifier.start >= start else (qualifier.end, start)
    crossed = 0
    for cue in cues.between(first, last):
        if "turn" in cue.roles or "patient" in cue.roles:
            crossed += 4
        elif not cue.roles.isdisjoint([",", "and", "negation before"]):
            crossed += 1
    # In "left: A, B, right: C" the side announces what follows it.
    announces = any(":" in cue.roles for cue in cues.between(qualifier.end, qualifier.end + 1))
    if announces and crossed:
        crossed = crossed + 4 if qualifier.start >= start else 1
    return crossed, crossed > 0 and qualifier.start >= start, last - first


def _are_joined(cues: Cues, first: Cue, second: Cue, start: int, end: int) -> bool:
    if second.start - first.end > _LONGEST_LINK or (first.end <= start and end <= second.start):
        return False
    links = [cue for cue in cues.between(first.end, second.start) if not JOINS.isdisjoint(cue.roles)]
    if len(links) != 1 or links[0].roles.isdisjoint(["and", "or"]):
        return False
    if second.end <= start:
        return links[0].start == first.end
    # "Left effusion and right pneumothorax": the second side has a noun of its own.
    lead, following = cues.words[links[0].end : second.start], cues.words[second.end]
    is_connector = cues.language.is_connector
    return (not following.isalpha() or is_connector(following)) and (not lead or is_connector(lead[0]))
