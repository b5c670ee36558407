"""How far a cue reaches: through a list, but not into a statement of its own.

`left` and `right` are the cues on each side of a mention, nearest first.
"""

from itertools import pairwise

from mlcore.rules.cues import AFTER, BEFORE, ENDS, JOINS, NEGATIONS, SIDES, Cue, Roles

# A shield, such as "in the", only covers the noun phrase that follows it.
_SHIELD_REACH = 3
_LONGEST_BARE_ITEM = 3
_BARRIERS = ENDS | AFTER
_CLAUSE_ENDS = ENDS | BEFORE
_DESCRIBING = frozenset(["describer", "historical before"]) | SIDES


def reaching_forward(start: int, left: list[Cue], right: list[Cue], open_list: int) -> list[Cue]:
    """The cues before a mention that govern it, nearest first."""
    reaching: list[Cue] = []
    joins: list[Cue] = []
    # The roles met since the mention: all of them, and those in the list's later items.
    met: Roles = frozenset()
    in_items: Roles = frozenset()
    shield, depth = None, 0
    for number, cue in enumerate(left):
        roles = cue.roles
        # What is said inside closed brackets stays there.
        depth += (")" in roles) - ("(" in roles and depth > 0)
        if depth:
            continue
        if not BEFORE.isdisjoint(roles):
            if shield and (shield.start > cue.end or "hypothetical before" in roles):
                break
            if "with" in met and "hypothetical before" not in roles:
                break
            if joins and joins[-1].start == cue.end and ":" in joins[-1].roles:
                joins.pop()
            if "removal before" in roles:
                if not _is_removed(left[: number + 1], joins, right):
                    break
            elif joins and not _is_listed(start, joins, in_items, right, open_list):
                break
            reaching.append(cue)
            met |= {"affirmer"}
        elif not _BARRIERS.isdisjoint(roles):
            break
        elif not JOINS.isdisjoint(roles):
            joins.append(cue)
            in_items = met
        elif "shield" in roles:
            shield = shield or (cue if not joins and start - cue.end <= _SHIELD_REACH else None)
        else:
            met |= roles
    return reaching


def _is_listed(start: int, joins: list[Cue], said: Roles, right: list[Cue], open_list: int) -> bool:
    """Whether a mention beyond these commas and conjunctions is one more item of a list."""
    if all("or" in join.roles for join in joins):
        return True
    if any(":" in join.roles for join in joins):
        return False
    later, said_after = _rest_of_list(right)
    if "verb" in said or "affirmer" in said or "affirmer" in said_after:
        return False
    # The last item of a list may carry the verb of the whole: "no A, B or C is seen".
    if "or" in joins[0].roles:
        return True
    said, joins = said | said_after, joins + later
    if later and "or" in later[-1].roles:
        return "verb" not in said
    # Nothing closes the list but "and", or nothing at all: only a bare item can belong to it.
    if not _DESCRIBING.isdisjoint(said) or start - joins[0].end > _LONGEST_BARE_ITEM:
        return False
    if len(joins) == 1:
        return "verb" not in said and ("and" in joins[0].roles or open_list == 2)
    return open_list > 0


def _is_removed(way: list[Cue], joins: list[Cue], right: list[Cue]) -> bool:
    """A removal takes its object and what "and" adds to it. `way` leads from the mention to the cue."""
    # In "after removal of the drain small pneumothorax", "small" opens a new phrase.
    if any("affirmer" in cue.roles and cue.start > before.end for cue, before in pairwise(way)):
        return False
    if not joins:
        return True
    later, said = _rest_of_list(right)
    said = said.union(*(cue.roles for cue in way if cue.start > joins[-1].start))
    is_closed = any(not join.roles.isdisjoint(["and", "or"]) for join in [joins[0], *later])
    return is_closed and said.isdisjoint(["verb", "affirmer"])


def _rest_of_list(right: list[Cue]) -> tuple[list[Cue], Roles]:
    """The joins after a mention up to the list's close, and the roles in the rest of its own item."""
    joins: list[Cue] = []
    said: Roles = frozenset()
    for cue in right:
        if not JOINS.isdisjoint(cue.roles) and ":" not in cue.roles:
            joins.append(cue)
            if "or" in cue.roles:
                break
        elif not (_CLAUSE_ENDS.isdisjoint(cue.roles) and cue.roles.isdisjoint([":", "with"])):
            break
        elif "verb" in cue.roles and joins:
            return [], said
        elif not joins:
            said |= cue.roles
    return joins, said


def reaching_back(left: list[Cue], right: list[Cue]) -> Cue | None:
    """The cue after a mention that governs it."""
    comma, depth = None, 0
    closed = joined = has_verb = has_complement = is_dated = False
    for cue in right:
        roles = cue.roles
        depth += "(" in roles
        if depth:
            depth -= ")" in roles
        elif not AFTER.isdisjoint(roles):
            # A plan takes in "A with B", but nothing that has a date in the past.
            if is_dated if "hypothetical after" in roles else has_complement:
                return None
            if comma and (comma.end != cue.start or not BEFORE.isdisjoint(roles)):
                return cue if closed and not has_verb and not _is_affirmed(left) else None
            # "Mild A and B cannot be excluded" affirms A; "the mild A and B have resolved" does not.
            apart = joined and (has_verb or (NEGATIONS.isdisjoint(roles) and _is_affirmed(left)))
            return None if apart else cue
        elif not _CLAUSE_ENDS.isdisjoint(roles):
            break
        elif "and" in roles or "or" in roles:
            closed, joined = True, joined or "and" in roles
        elif "," in roles or ":" in roles:
            comma, closed = cue, False
        elif "with" in roles:
            has_complement = True
        elif "historical after" in roles:
            is_dated = True
        elif "verb" in roles and not closed:
            has_verb = True
    return None


def is_shielded(start: int, left: list[Cue]) -> bool:
    for cue in left:
        if start - cue.end > _SHIELD_REACH or not JOINS.isdisjoint(cue.roles):
            break
        if "shield" in cue.roles:
            return True
    return False


def _is_affirmed(left: list[Cue]) -> bool:
    for cue in left:
        if not (JOINS.isdisjoint(cue.roles) and ENDS.isdisjoint(cue.roles)):
            break
        if "affirmer" in cue.roles or "verb" in cue.roles:
            return True
    return False
