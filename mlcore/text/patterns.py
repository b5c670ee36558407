"""The term syntax, shared by schemes and by the lists in the language files."""

import re

from mlcore.text.tokens import MARK, MARKS, WORD, fold

GAP = "..."
# A sentence's start and end. Only the language files may name them.
START, END = "^", "$"
MOST_WORDINGS = 2000
MOST_PARTS = 30
MOST_GAPS = 4

# One part of a term: the runs of folded words that may stand there. An empty run makes it optional.
Part = tuple[tuple[str, ...], ...]

# A short word may end in its apostrophe, as in "(de|d') face".
_PIECE = re.compile(rf"\.\.\.|(?<!['’])\b\w{{1,2}}['’]|\*?{WORD}\*?|{MARK}|[$^*]")
_INNERMOST_GROUP = re.compile(r"\(([^()]*)\)")
# Round brackets are taken by groups, so the language files write a literal one as a square bracket.
_LITERAL_BRACKETS = str.maketrans("[]", "()")


def parse(term: str) -> list[Part]:
    """Read a term, or raise ValueError with the cause and the remedy."""
    parts = [tuple(dict.fromkeys(map(_run, wordings(chunk)))) for chunk in _chunks(term.replace("…", GAP))]
    parts = [part for part in parts if part != ((),)]
    if sum(max(map(len, part)) for part in parts) > MOST_PARTS:
        raise ValueError(f"it has over {MOST_PARTS} words; shorten it")
    if sum(max(run.count(GAP) for run in part) for part in parts) > MOST_GAPS:
        raise ValueError(f"it has over {MOST_GAPS} gaps; use fewer '...'")
    if all(() in part for part in parts):
        raise ValueError("it needs at least one word that is not optional")
    if _may_open_with_gap(parts, 0) or _may_open_with_gap(parts[::-1], -1):
        raise ValueError("'...' must stand between two words; remove it or add a word")
    return parts


def has_word(parts: list[Part]) -> bool:
    """Whether every match of the term holds a word, and not only marks."""
    return any(all(set(run) - MARKS - {GAP} for run in part) for part in parts)


def wordings(text: str) -> list[str]:
    """Spell out the groups: `a(b|c)` gives `ab` and `ac`."""
    done: dict[str, None] = {}
    waiting, seen = [text], {text}
    while waiting:
        wording = waiting.pop()
        if group := _INNERMOST_GROUP.search(wording):
            head, tail = wording[: group.start()], wording[group.end() :]
            fresh = [new for option in group[1].split("|") if (new := head + option + tail) not in seen]
            seen.update(fresh)
            waiting += fresh[::-1]
        else:
            done[wording] = None
        if len(seen) > MOST_WORDINGS:
            raise ValueError("its groups spell out too many wordings; split it into several terms")
    return list(done)


def _chunks(term: str) -> list[str]:
    """Split at the spaces outside groups, so that groups add up and never multiply."""
    chunks, depth, start = [], 0, 0
    for mark in re.finditer(r"[()|\s]", term):
        depth += {"(": 1, ")": -1}.get(mark[0], 0)
        if depth < 0:
            raise ValueError("a ')' has no '('; add one or remove it")
        if depth == 0 and mark[0] == "|":
            raise ValueError("'|' stands outside brackets; write alternatives as (first|second)")
        if depth == 0 and mark[0].isspace():
            chunks.append(term[start : mark.start()])
            start = mark.end()
    if depth:
        raise ValueError("a '(' is never closed; add the ')'")
    return [*chunks, term[start:]]


def _run(wording: str) -> tuple[str, ...]:
    if re.search(r"\w\*+\w", wording):
        raise ValueError("'*' stands inside a word; put it at the word's start or end")
    pieces = _PIECE.findall(wording.translate(_LITERAL_BRACKETS))
    if "*" in pieces:
        raise ValueError("'*' stands alone; join it to a word, or write '...' for a few words")
    return tuple(map(fold, pieces))


def _may_open_with_gap(parts: list[Part], edge: int) -> bool:
    for part in parts:
        if any(run and run[edge] == GAP for run in part):
            return True
        if () not in part:
            break
    return False
