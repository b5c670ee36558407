"""Whether a site makes a mention another finding, as the thyroid does a nodule. Ranges count tokens."""

import re

from mlcore.rules.cues import ENDS, JOINS, SIDES, Cues, roles_of
from mlcore.rules.terms import Match
from mlcore.text import Language, Range

_FURTHEST = 12
_MOST_ADJECTIVES = 2
_PARTING = ENDS | JOINS | {"with", "link", "occasion"}
_LONGEST_HEADING = 8
_ENDS_ITS_LINE = re.compile(r"[^:]*:[ \t]*(?:\r?\n|$)")
_FIELD = re.compile(r"[^:]{1,45}:(?!\d)")


def headed_elsewhere(words: list[str], sites: list[Match], language: Language) -> frozenset[str]:
    """The labels whose other sites are all that a heading names. "Chest and abdomen:" names more."""
    if ":" not in words[:_LONGEST_HEADING]:
        return frozenset()
    colon = words.index(":")
    items: list[set[int]] = [set()]
    for at in range(1, colon):
        if not (roles := roles_of(words[at], language)).isdisjoint(JOINS):
            items.append(set())
        elif roles.isdisjoint(SIDES):
            items[-1].add(at)
    named: dict[str, set[int]] = {}
    for site, positions in sites:
        if site.kind == "other site":
            named.setdefault(site.label, set()).update(positions)
    own = {site.label for site, positions in sites if site.kind == "site" and positions[0] < colon}
    # Each item may have one word more: "upper abdomen".
    return frozenset(
        key
        for key, positions in named.items()
        if key not in own and all(item & positions and len(item - positions) < 2 for item in items if item)
    )


def is_under(text: str, heading: Range, previous_end: int, sentence: Range) -> bool:
    """Whether a sentence goes on under a heading: in its line or, if it has one to itself, its paragraph."""
    breaks = text.count("\n", previous_end, sentence[0])
    if breaks > bool(_ENDS_ITS_LINE.match(text, *heading)):
        return False
    return not _FIELD.match(text, *sentence)


def lies_elsewhere(cues: Cues, mention: Range, own: list[Range], others: list[Range]) -> bool:
    """Whether the wording ties it to another site, and to none of its own. "Liver and lungs" is both."""
    tied = [site for site in others if _is_tied(cues, mention, site)]
    return bool(tied) and not any(
        _is_tied(cues, mention, site) or any(_are_listed(cues, *sorted([other, site])) for other in tied)
        for site in own
    )


def _is_tied(cues: Cues, mention: Range, site: Range) -> bool:
    follows = site[0] >= mention[1]
    start, end = (mention[1], site[0]) if follows else (site[1], mention[0])
    if end - start > _FURTHEST or cues.has("beside", start, max(start, end)):
        return False
    if follows and cues.has("beside", site[1], site[1] + 1):
        return False
    if not follows:
        # "The liver contains", "Liver: ", "In the liver, there is".
        for position in range(start, min(start + _MOST_ADJECTIVES + 1, end)):
            if cues.words[position] == ":" or cues.has("holds", position, position + 1):
                return not any(
                    cue.roles & {"turn", "and", ",", ":"} for cue in cues.between(position + 1, end)
                )
    if any(cue.roles & _PARTING for cue in cues.between(start, end)):
        return False
    if follows and cues.has("within", start, end):
        return True
    return end - start <= _MOST_ADJECTIVES and not any(map(cues.language.is_connector, cues.words[start:end]))


def _are_listed(cues: Cues, first: Range, second: Range) -> bool:
    between = cues.words[first[1] : second[0]]
    roles = [roles_of(word, cues.language) for word in between]
    return any(each & JOINS for each in roles) and all(
        each & (JOINS | SIDES) or cues.language.is_connector(word)
        for word, each in zip(between, roles, strict=True)
    )
