"""How far a cue reaches back. `left` and `right` are the cues on each side of a mention, nearest first."""

from mlcore.rules.cues import AFTER, BEFORE, CLAUSE_ENDS, ENDS, JOINS, NEGATIONS, Cue, Roles
from mlcore.rules.forward import shield_of


def reaching_back(start: int, left: list[Cue], right: list[Cue]) -> Cue | None:
    """The cue after a mention that governs it."""
    way: list[Cue] = []
    depth = 0
    for cue in right:
        depth += "(" in cue.roles
        if depth:
            depth -= ")" in cue.roles
        elif not AFTER.isdisjoint(cue.roles):
            return cue if _may_govern(cue, way, start, left) and _is_subject(cue, way, left) else None
        elif not CLAUSE_ENDS.isdisjoint(cue.roles):
            break
        else:
            way.append(cue)
    return None


def _may_govern(cue: Cue, way: list[Cue], start: int, left: list[Cue]) -> bool:
    """A plan takes in "A with B", but neither what has a past date nor the A of "follow-up of the A"."""
    if "hypothetical after" in cue.roles:
        return not shield_of(start, left) and not any("historical after" in each.roles for each in way)
    # "A after B has resolved" is about A, unlike "after drainage B has resolved".
    shield = shield_of(start, left)
    if shield and "occasion" in shield.roles and shield.start > 1 and not _opens_clause(shield, left):
        return False
    # In "A representing B versus C" the doubt is about B and C.
    parting = ["with", "link"] if NEGATIONS.isdisjoint(cue.roles) else ["with"]
    return all(each.roles.isdisjoint(parting) for each in way)


def _opens_clause(cue: Cue, left: list[Cue]) -> bool:
    return any(each.end == cue.start and each.roles & (JOINS | ENDS) for each in left)


def _is_subject(cue: Cue, way: list[Cue], left: list[Cue]) -> bool:
    """Whether the mention is the cue's subject, alone or in a list, and no statement of its own."""
    joins = [each for each in way if not JOINS.isdisjoint(each.roles)]
    if not joins:
        return True
    conjunctions = [each for each in joins if not each.roles.isdisjoint(["and", "or"])]
    said = _said_in_item(left)
    has_verb = "verb" in said or any(
        "verb" in each.roles and (not conjunctions or each.start < conjunctions[0].start) for each in way
    )
    # "A, no longer seen" is about A, but "A, B not seen" is not.
    is_afterthought = joins[-1].end == cue.start and BEFORE.isdisjoint(cue.roles)
    if len(conjunctions) < len(joins) and not is_afterthought:
        is_list = joins[-1] in conjunctions or "plural" in cue.roles
        return is_list and not has_verb and "affirmer" not in said
    if not any("and" in each.roles for each in joins):
        return True
    # "Mild A and B cannot be excluded" affirms A; "the mild A and B have resolved" does not.
    return not has_verb and not ("affirmer" in said and NEGATIONS.isdisjoint(cue.roles))


def _said_in_item(left: list[Cue]) -> Roles:
    """The roles between a mention and the start of its list item or clause."""
    said: Roles = frozenset()
    for cue in left:
        said |= cue.roles
        if not (JOINS.isdisjoint(cue.roles) and ENDS.isdisjoint(cue.roles)):
            break
    return said
