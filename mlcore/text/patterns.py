"""The term syntax, shared by schemes and by the lists in the language files."""

import re
from collections.abc import Callable
from functools import lru_cache

from mlcore.text.tokens import MARK, MARKS, WORD, fold

GAP = "..."
# A sentence's start and end. Only the language files may name them.
START, END = "^", "$"
MOST_WORDS = 30
MOST_GAPS = 4
_MOST_WORDINGS = 2000
_DEEPEST_GROUP = 8

# A phrase is a run of folded words and groups. A group is its alternatives, each a phrase again.
Phrase = tuple["str | Group", ...]
Group = tuple[Phrase, ...]

# A short word may end in its apostrophe, as in "(de|d') face".
_PIECE = re.compile(rf"\.\.\.|(?<!['’])\b\w{{1,2}}['’]|\*?{WORD}\*?|{MARK}|[$^*]")
# Round brackets are taken by groups, so the language files write a literal one as a square bracket.
_LITERAL_BRACKETS = str.maketrans("[]", "()")


@lru_cache(4096)
def parse(term: str) -> Phrase:
    """Read a term, or raise ValueError with the cause and the remedy."""
    if len(_split(term, "|")) > 1:
        raise ValueError("'|' stands outside brackets; write alternatives as (first|second)")
    phrase = _phrase(term.replace("…", GAP))
    if _count(phrase, max, bool) > MOST_WORDS:
        raise ValueError(f"it has over {MOST_WORDS} words; shorten it")
    if _count(phrase, max, GAP.__eq__) > MOST_GAPS:
        raise ValueError(f"it has over {MOST_GAPS} gaps; use fewer '...'")
    if GAP in _edge_words(phrase, 1) | _edge_words(phrase, -1):
        raise ValueError("'...' must stand between two words; remove it or add a word")
    return phrase


def needs_a_word(phrase: Phrase) -> bool:
    """Whether every way to match the phrase takes at least one word."""
    return _count(phrase, min, lambda word: word != GAP and word not in MARKS) > 0


def wordings(text: str) -> list[str]:
    """Spell out the groups: `a(b|c)` gives `ab` and `ac`."""
    found = [""]
    while (opening := text.find("(")) >= 0:
        closing = _closing(text, opening)
        options = [each for option in _split(text[opening + 1 : closing], "|") for each in wordings(option)]
        if len(found) * len(options) > _MOST_WORDINGS:
            raise ValueError("one of its words has too many groups; split it into several terms")
        found = [head + text[:opening] + option for head in found for option in options]
        text = text[closing + 1 :]
    return [head + text for head in found]


@lru_cache(4096)
def _phrase(text: str) -> Phrase:
    phrase: list[str | Group] = []
    for chunk in _split(" ".join(text.split()), " "):
        if "(" not in chunk:
            phrase += _words(chunk)
        elif chunk[0] == "(" and _closing(chunk, 0) == len(chunk) - 1:
            phrase.append(tuple(map(_phrase, _split(chunk[1:-1], "|"))))
        else:
            # Only groups that touch a word are spelt out, so a term's groups add up and never multiply.
            phrase.append(tuple(dict.fromkeys(map(_words, wordings(chunk)))))
    return tuple(phrase)


def _words(text: str) -> tuple[str, ...]:
    if re.search(r"\w\*+\w", text):
        raise ValueError("'*' stands inside a word; put it at the word's start or end")
    pieces = _PIECE.findall(text.translate(_LITERAL_BRACKETS))
    if "*" in pieces:
        raise ValueError("'*' stands alone; join it to a word, or write '...' for a few words")
    return tuple(map(fold, pieces))


def _split(text: str, separator: str) -> list[str]:
    """Split at each separator that is outside every group."""
    pieces, depth, start = [], 0, 0
    for mark in re.finditer(f"[(){separator}]", text):
        depth += (mark[0] == "(") - (mark[0] == ")")
        if depth < 0:
            raise ValueError("a ')' has no '('; add one or remove it")
        if depth > _DEEPEST_GROUP:
            raise ValueError(f"its groups nest over {_DEEPEST_GROUP} deep; split it into several terms")
        if depth == 0 and mark[0] == separator:
            pieces.append(text[start : mark.start()])
            start = mark.end()
    if depth:
        raise ValueError("a '(' is never closed; add the ')'")
    return [*pieces, text[start:]]


def _closing(text: str, opening: int) -> int:
    depth = 0
    for mark in re.finditer(r"[()]", text[opening:]):
        depth += 1 if mark[0] == "(" else -1
        if depth == 0:
            return opening + mark.start()
    raise ValueError("a '(' is never closed; add the ')'")


def _count(phrase: Phrase, pick: Callable[[list[int]], int], counts: Callable[[str], bool]) -> int:
    """The most, or the fewest, words of a kind that one match of the phrase holds."""
    return sum(
        counts(item) if isinstance(item, str) else pick([_count(option, pick, counts) for option in item])
        for item in phrase
    )


def _edge_words(phrase: Phrase, direction: int) -> set[str]:
    """The words that a match may start with or, going backwards, end with."""
    words: set[str] = set()
    for item in phrase[::direction]:
        if isinstance(item, str):
            return words | {item}
        words = words.union(*(_edge_words(option, direction) for option in item))
        if _count((item,), min, bool):
            break
    return words
