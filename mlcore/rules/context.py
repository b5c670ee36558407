"""What a sentence says about some of its words: denied, hedged, someone else's, past, on which side."""

from dataclasses import dataclass

from mlcore.rules.cues import AFTER, BEFORE, ENDS, HEDGES, JOINS, NEGATIONS, REMOVALS, SIDES, Cue, Cues, Roles
from mlcore.rules.pairing import accompanying
from mlcore.rules.reach import reaching_back, reaching_forward
from mlcore.scheme import ABSENT, PRESENT, UNCERTAIN, UNMENTIONED

_RELATIVE = frozenset(["relative before", "relative after", "relative aside"])
_HYPOTHETICAL = frozenset(["hypothetical before", "hypothetical after"])
_HISTORICAL = frozenset(["historical before", "historical after"])
_TELLING = BEFORE | AFTER | NEGATIONS | SIDES | _RELATIVE | _HISTORICAL | {"hedge beside", "pseudo", "stop"}
_MOST_ADJECTIVES = 3
# When several cues govern a mention, the first of these wins: "no sign to suggest A" denies A.
_EFFECTS = ((_HYPOTHETICAL, UNMENTIONED), (NEGATIONS, ABSENT), (HEDGES, UNCERTAIN))
_LONGEST_PHRASE = 10
_PHRASE_ENDS = ENDS | JOINS | BEFORE | AFTER | {"with", "link", "occasion"}


@dataclass(slots=True)
class Context:
    # `unmentioned` when the words are hypothetical or about a relative.
    state: str
    cue: Cue | None
    historical: bool
    side: str | None
    # The words are denied, but only as new or as large: the finding itself may well be there.
    is_narrowed: bool


_PLAIN = Context(PRESENT, None, False, None, False)


def context_of(cues: Cues, named: tuple[int, ...]) -> Context:
    """Read the tokens at the positions `named`. Others among them fill a term's gap and may be cues."""
    if _TELLING.isdisjoint(cues.roles):
        return _PLAIN
    start, end = named[0], named[-1] + 1
    left, right = cues.left_of(start, end), cues.right_of(end)
    inside = _in_gaps(cues, named) if end - start > len(named) else []
    state, cue = _state(cues, start, end, left, inside, right)
    historical = not _HISTORICAL.isdisjoint(cues.roles) and _is_historical(left, right)
    side = None if SIDES.isdisjoint(cues.roles) else _side(cues, start, end)
    is_narrowed = (
        state == ABSENT and cue is not None and _denies_only_some(cues, cue, start, end, left, right)
    )
    return Context(state, cue, historical, side, is_narrowed)


def _in_gaps(cues: Cues, named: tuple[int, ...]) -> list[Cue]:
    among = cues.between(named[0], named[-1] + 1)
    return [cue for cue in among if not any(cue.start <= position < cue.end for position in named)]


def _state(
    cues: Cues, start: int, end: int, left: list[Cue], inside: list[Cue], right: list[Cue]
) -> tuple[str, Cue | None]:
    if not _RELATIVE.isdisjoint(cues.roles) and (relative := _relative(left, right)):
        return UNMENTIONED, relative
    governing = _governing(cues, start, end, left, inside, right)
    for effect, state in _EFFECTS if governing else ():
        for cue, roles in governing:
            if effect.isdisjoint(roles):
                continue
            if state == UNMENTIONED:
                # What is yet to be removed is there.
                is_there = any(not REMOVALS.isdisjoint(each) for _, each in governing)
                return (PRESENT, None) if is_there else _supposed(cue, right)
            if state != ABSENT or cue in inside or not _denies_an_aspect(cues, start, end, left):
                return state, cue
    for cue in left[:1] + right[:1]:
        if "hedge beside" in cue.roles and (cue.end == start or cue.start == end):
            return UNCERTAIN, cue
    return PRESENT, None


def _supposed(supposing: Cue, right: list[Cue]) -> tuple[str, Cue | None]:
    """A hypothetical is no mention, except in "if A grows" and "the search for A was negative"."""
    for cue in right:
        if "ongoing" in cue.roles:
            return PRESENT, None
        if "negative result" in cue.roles:
            return ABSENT, cue
        if SIDES.isdisjoint(cue.roles):
            break
    return UNMENTIONED, supposing


def _governing(
    cues: Cues, start: int, end: int, left: list[Cue], inside: list[Cue], right: list[Cue]
) -> list[tuple[Cue, Roles]]:
    """The cues that reach a mention, each with the roles that it has from where it stands."""
    governing = [(cue, cue.roles) for cue in inside]
    if left and "negation next" in left[0].roles and left[0].end >= start:
        governing.append((left[0], NEGATIONS))
    if right and "removal after" in right[0].roles and right[0].start == end:
        governing.append((right[0], REMOVALS))
    before = list(reaching_forward(start, left, right, cues.language.open_list)) if left else []
    after = reaching_back(start, left, right) if right else None
    if after and _has_own_subject(cues, after, start, end):
        after = None
    # In "no A, B cannot be excluded", B is the subject of a clause of its own.
    if not (after and before and any("," in cue.roles for cue in cues.between(before[0].end, start))):
        governing += [(cue, cue.roles & BEFORE) for cue in before]
    return [*governing, (after, after.roles & AFTER)] if after else governing


def _has_own_subject(cues: Cues, cue: Cue, start: int, end: int) -> bool:
    """Whether a cue after a mention belongs to a later clause."""
    way = cues.between(end, cue.start)
    # "A after the drain was removed", unlike "A after drainage has resolved".
    if any("occasion" in each.roles for each in way):
        return cues.has("device", cue.start - 1, cue.start)
    # "New A and B resolved" is two statements, unlike "the new A and B have resolved".
    join = next((each for each in way if "and" in each.roles), None)
    if (
        not join
        or NEGATIONS.isdisjoint(cue.roles)
        or sum(map(str.isalpha, cues.words[cue.start : cue.end])) > 1
    ):
        return False
    return any("arrival" in each.roles for each in cues.between(start - _MOST_ADJECTIVES, join.start))


def _relative(left: list[Cue], right: list[Cue]) -> Cue | None:
    """A relative owns the rest of the sentence, until the patient comes back."""
    joined = past_comma = False
    for cue in left:
        if "patient" in cue.roles or "turn" in cue.roles:
            break
        if "relative before" in cue.roles or ("relative after" in cue.roles and not joined):
            return cue
        if "relative aside" in cue.roles and not past_comma:
            return cue
        joined = joined or not JOINS.isdisjoint(cue.roles)
        past_comma = past_comma or "," in cue.roles
    is_patient = any("patient" in cue.roles for cue in left[:3])
    for cue in right:
        if "relative after" in cue.roles:
            return cue
        if not {"patient", "turn", ",", "relative before"}.isdisjoint(cue.roles):
            break
        if "and" in cue.roles and is_patient:
            break
    return None


def _is_historical(left: list[Cue], right: list[Cue]) -> bool:
    for cue in left:
        if "historical before" in cue.roles:
            return True
        if not ENDS.isdisjoint(cue.roles) or "verb" in cue.roles:
            break
    for cue in right:
        if "historical after" in cue.roles:
            return True
        if not ENDS.isdisjoint(cue.roles) or "," in cue.roles:
            break
    return False


def _side(cues: Cues, start: int, end: int) -> str | None:
    sides = [cue for cue in cues.near(start, end) if not SIDES.isdisjoint(cue.roles)]
    found = {side for cue in accompanying(cues, start, end, sides) for side in cue.roles & SIDES}
    return "both" if len(found) > 1 else next(iter(found), None)


def _denies_an_aspect(cues: Cues, start: int, end: int, left: list[Cue]) -> bool:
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


def _denies_only_some(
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
