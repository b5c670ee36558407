"""Denials of less than the finding: of one of its aspects, or of only some of its cases."""

from mlcore.rules.cues import AFTER, BEFORE, ENDS, JOINS, REMOVALS, Cue, Cues

_LONGEST_PHRASE = 10
_PHRASE_ENDS = ENDS | JOINS | BEFORE | AFTER | {"with", "link", "occasion"}


def denies_an_aspect(cues: Cues, start: int, end: int, left: list[Cue]) -> bool:
    """Whether the mention only says whose tip, or whose displacement, is meant."""
    if "part" not in cues.classes and "aspect" not in cues.classes:
        return False
    classes, words = cues.language.classes, cues.words
    is_compound = words[end].isalpha() and not cues.language.is_connector(words[end])
    if is_compound and cues.has("part", end, end + 2):
        return True
    first = next((cue.end for cue in left if cue.roles & _PHRASE_ENDS or "verb" in cue.roles), 0)
    return any(
        "within" in classes(words[position + 1])
        and not classes(words[position]).isdisjoint(["aspect", "part"])
        for position in range(max(first, start - _LONGEST_PHRASE), start - 1)
    )


def denies_only_some(
    cues: Cues, denial: Cue, start: int, end: int, left: list[Cue], right: list[Cue]
) -> bool:
    """Whether old ones are left room, as by "no new nodules", or small ones, as by "none over 6 mm"."""
    if cues.classes.isdisjoint(["novelty", "length"]) or not REMOVALS.isdisjoint(denial.roles):
        return False
    # "No new A or B" is about what is new. After a comma the list starts afresh.
    first = next(
        (cue.start for cue in left if cue == denial or not cue.roles.isdisjoint([",", ":", "turn"])), 0
    )
    last = next((cue.start for cue in right if not _PHRASE_ENDS.isdisjoint(cue.roles)), len(cues.words))
    last = min(last, end + _LONGEST_PHRASE)
    if denial.start >= end:
        # "The new nodule is not seen" is about one nodule.
        is_new = cues.has("novelty", first + 1, min(first + 2, start))
        return is_new or (cues.has("threshold", end, last) and cues.has("length", end, last))
    first = max(first, start - _LONGEST_PHRASE)
    if not cues.has("definite", first, start) and cues.has("length", first, start):
        return True
    if cues.has("novelty", first, start) or cues.has("length", end, last):
        return True
    adjectives_end = next((cue.start for cue in right if "shield" in cue.roles), last)
    return cues.has("novelty", end, min(last, adjectives_end, end + 3))
