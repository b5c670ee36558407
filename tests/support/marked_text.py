"""Gold written inside its text."""

import re

from mlcore.records import Record, Relation, Span

_MARK = re.compile(r"\[(\w+?)(\d*)(?:>(\w+):([\d,]+))?(?:/(\w+))? ([^\]]*)\]")


def gold(marked, linked=False):
    """`[type words]` is an entity, and `[type/absent words]` has a state.

    Each `[type1 words]` is a piece of entity 1, and `[type>link:1,2 words]` links to entities 1 and 2.
    """
    text, entities, links, at = "", {}, [], 0
    for mark in _MARK.finditer(marked):
        label, number, link, targets, state, words = mark.groups("")
        text += marked[at : mark.start()] + words
        key, at = number or mark.start(), mark.end()
        earlier = entities[key].ranges if key in entities else ()
        entities[key] = Span((*earlier, (len(text) - len(words), len(text))), label, state=state)
        links += [(key, target, link) for target in targets.split(",") if link]
    relations = sorted(Relation(entities[source], entities[target], link) for source, target, link in links)
    return Record(
        marked,
        text + marked[at:],
        spans=tuple(sorted(entities.values())),
        relations=tuple(relations) if links or linked else None,
    )
