"""How far a cue reaches. `left` and `right` are the cues on each side of a mention, nearest first."""

from collections.abc import Iterator
from itertools import pairwise

from mlcore.rules.cues import AFTER, BEFORE, CLAUSE_ENDS, ENDS, JOINS, NEGATIONS, SIDES, Cue, Roles

# A shield, such as "in the", only covers the noun phrase that follows it. An occasion, such as
# "after", covers the rest of its phrase.
_SHIELD_REACH = 3
_LONGEST_BARE_ITEM = 3
_BARRIERS = ENDS | AFTER
_DESCRIBING = frozenset(["describer", "historical before"]) | SIDES
_STATING = _DESCRIBING | {"affirmer", "verb"}


def reaching_forward(start: int, left: list[Cue], right: list[Cue], open_list: int) -> Iterator[Cue]:
    """The cues before a mention that govern it, nearest first."""
    way: list[Cue] = []
    depth = 0
    for cue in left:
        # What is said inside closed brackets stays there.
        depth += (")" in cue.roles) - ("(" in cue.roles and depth > 0)
        if depth:
            continue
        if not BEFORE.isdisjoint(cue.roles):
            if way and not _passes(cue, way, start, right, open_list):
                return
            yield cue
            if "stop" in cue.roles:
                return
        elif not _BARRIERS.isdisjoint(cue.roles):
            return
        way.append(cue)


def shield_of(start: int, left: list[Cue]) -> Cue | None:
    for cue in left:
        if not JOINS.isdisjoint(cue.roles):
            break
        if "occasion" in cue.roles or ("shield" in cue.roles and start - cue.end <= _SHIELD_REACH):
            return cue
    return None


def _passes(cue: Cue, way: list[Cue], start: int, right: list[Cue], open_list: int) -> bool:
    """Whether a cue gets past those on the `way` from the mention to it."""
    is_hypothetical = "hypothetical before" in cue.roles
    roles = frozenset().union(*[each.roles for each in way])
    shield = shield_of(start, way)
    # A denial that has had no object yet, as in "there is not in the lung any A", still waits for one.
    if shield and (shield.start > cue.end or is_hypothetical):
        return False
    joins = [
        each
        for each in way
        if not JOINS.isdisjoint(each.roles)
        and BEFORE.isdisjoint(each.roles)
        and not (":" in each.roles and each.start == cue.end)
    ]
    # "No sign related to A" denies A, unlike "no fever, related to A" and "no pain related to possible A".
    link = "link" in roles and next(each for each in way if "link" in each.roles)
    if link and any(
        each in joins if each.start < link.start else not BEFORE.isdisjoint(each.roles) for each in way
    ):
        return False
    if "with" in roles and not is_hypothetical and _is_complement(way, joins, right):
        return False
    if "removal before" in cue.roles:
        return _is_removed([*way, cue], joins, right)
    if not joins:
        return True
    # "No acute disease" leaves nothing for a list to add, unless an "or" says that it does.
    if "summary" in roles and not any("or" in join.roles for join in joins + _rest_of_list(right)[0]):
        return False
    said = frozenset().union(*[each.roles for each in way if each.start > joins[-1].start])
    if "opens list" in cue.roles and not any(":" in join.roles for join in joins):
        later, said_after = _rest_of_list(right)
        if len(joins) > 1 or (later and "affirmer" not in said_after):
            return said.isdisjoint(["affirmer", "verb", "hedge before"])
    # In "no A, possible B" the second cue opens a statement of its own.
    return _is_listed(
        start, joins, said if BEFORE.isdisjoint(said) else said | {"affirmer"}, right, open_list
    )


def _is_complement(way: list[Cue], joins: list[Cue], right: list[Cue]) -> bool:
    """In "no A with B" the cue stops at "with"; in "no A with B or C" its list goes on after it."""
    word = next(each for each in way if "with" in each.roles)
    beyond = [join for join in joins if join.start > word.start]
    is_bare = all(each.roles.isdisjoint(_STATING) for each in way if each.start > word.start)
    if is_bare and beyond and "or" in beyond[0].roles:
        return False
    is_next_item = any("," in join.roles for join in beyond)
    return not (is_next_item and any("or" in join.roles for join in beyond + _rest_of_list(right)[0]))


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
        is_pair = "and" in joins[0].roles or (open_list == 2 and "sighting" not in said)
        return is_pair and "verb" not in said
    is_bare = start == joins[0].end and "sighting" not in said and all(join.roles == {","} for join in joins)
    return open_list > 0 or is_bare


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
    return is_closed and said.isdisjoint(["verb", "affirmer", "arrival"])


def _rest_of_list(right: list[Cue]) -> tuple[list[Cue], Roles]:
    """The joins after a mention up to the list's close, and the roles in the rest of its own item."""
    joins: list[Cue] = []
    said: Roles = frozenset()
    for cue in right:
        if not JOINS.isdisjoint(cue.roles) and ":" not in cue.roles:
            joins.append(cue)
            if "or" in cue.roles:
                break
        elif not (CLAUSE_ENDS.isdisjoint(cue.roles) and cue.roles.isdisjoint([":", "with"])):
            break
        elif "verb" in cue.roles and joins:
            return [], said
        elif not joins:
            said |= cue.roles
    return joins, said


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
