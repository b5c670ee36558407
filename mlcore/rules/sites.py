"""Whether a site makes a mention another finding, as the thyroid does a nodule. Ranges count tokens."""

from mlcore.rules.cues import ENDS, JOINS, SIDES, Cues, roles_of
from mlcore.text import Range

_FURTHEST = 12
_MOST_ADJECTIVES = 2
_PARTING = ENDS | JOINS | {"with", "link", "occasion"}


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
