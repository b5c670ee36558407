"""A sentence as tokens, with the punctuation that its layout implies.

Dashes, dot leaders, wide gaps, tick boxes and a capital in mid-sentence part a field from its answer, or
one statement from the next. They become colons and semicolons, which is all that the cues need to know.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from functools import cache
from itertools import chain
from typing import NamedTuple

from mlcore.rules.cues import BEFORE, SIDES, UNANSWERED, UNTICKED, roles_of
from mlcore.text import Language
from mlcore.text.memory import remembered
from mlcore.text.patterns import END, START
from mlcore.text.tokens import BOX, IMPLIED_COLON, TOKEN, Range

# No token holds a space, and what stands between two spaces has mostly been seen before.
_tokens_in = remembered(TOKEN.findall, longest=40)
_BOX_OR_TOKEN = re.compile(f"{BOX.pattern}|(?P<word>{TOKEN.pattern})")
# Most sentences have no unusual mark, loose dash or run of stops, and no noun before a capital or an opener.
_SIGN = re.compile(r"[^a-zA-Z0-9 ,;](?:(?<![\w./'’-])|(?<=[_øØ])|(?<=[/-])(?: |-|ve|VE)|(?<=\.) ?\.)")
_RUN_ON = re.compile("[nN][oCN]|.O")
_SEPARATOR = re.compile(r"[|=—→…\t]|\s[-–*]+>?\s|[-–]\s|--|__|\. ?\.")
_DASHES = ("-", "–", "−")
# German and Danish reports write "Ø" for "none".
_NOTHING = ("ø", "Ø")
_WIDE_GAP = "   "
_LONGEST_FIELD_NAME = 4


class _Token(NamedTuple):
    word: str
    start: int
    end: int
    # For a box, whether it is ticked.
    ticked: bool | None = None


class Tokens:
    """The first and the last are the sentence's start and end. Like implied marks, they have no length."""

    def __init__(self, sentence: str) -> None:
        self._sentence = sentence
        self._edges: list[int] = []
        self.words = [START, *chain.from_iterable(map(_tokens_in, sentence.split())), END]

    def punctuate(self, language: Language) -> bool:
        """Add the marks that the layout implies. False if the words stay as they are."""
        words = self.words[1:-1]
        has_sign = "  " in self._sentence or _SIGN.search(self._sentence)
        if not (has_sign or _RUN_ON.search("".join(map(_shapes(language), words)))):
            return False
        tokens = list(_punctuated(self._sentence, language))
        self.words = [START, *(token.word for token in tokens), END]
        self._set_edges([edge for token in tokens for edge in (token.start, token.end)])
        return self.words[1:-1] != words

    def range(self, start: int, end: int) -> Range:
        edges = self._edges or self._plain_edges()
        return edges[2 * start], edges[2 * end - 1]

    def touched(self, start: int, end: int) -> tuple[int, int]:
        """The first token that a range of characters touches, and the one after the last."""
        edges, last = self._edges or self._plain_edges(), 2 * len(self.words) - 2
        return bisect_right(edges, start, 2, last) // 2, (bisect_left(edges, end, 2, last) + 1) // 2

    def _plain_edges(self) -> list[int]:
        edges: list[int] = []
        end = 0
        for word in self.words[1:-1]:
            start = self._sentence.find(word, end)
            end = start + len(word)
            edges += start, end
        return self._set_edges(edges)

    def _set_edges(self, edges: list[int]) -> list[int]:
        """Each token's start and end, in turn."""
        first, last = (edges[0], edges[-1]) if edges else (0, 0)
        self._edges = [first, first, *edges, last, last]
        return self._edges


@cache
def _shapes(language: Language) -> Callable[[str], str]:
    """A letter for each word: n for a noun, o for an opener, c for any other; a capital if it has one."""

    @remembered
    def shape(word: str) -> str:
        classes = language.classes(word)
        letter = "n" if "noun" in classes else "o" if "opener" in classes else "c"
        return letter.upper() if word[0].isupper() else letter

    return shape


def _punctuated(sentence: str, language: Language) -> Iterator[_Token]:
    tokens = [
        _Token(found[0], *found.span(), None if found["word"] else bool(found["ticked"]))
        for found in _BOX_OR_TOKEN.finditer(sentence)
    ]
    if any(token.ticked is not None for token in tokens):
        tokens = list(_with_boxes_read(tokens, language))
    after_colon = answered = False
    for number, token in enumerate(tokens):
        gap = sentence[tokens[number - 1].end if number else 0 : token.start]
        if gap.endswith(_DASHES) and token.word.lower() == "ve":
            token = token._replace(word="neg", start=token.start - 1)
        elif token.word in _NOTHING:
            token = token._replace(word="0" if after_colon else UNTICKED)
        elif number and (mark := _implied_mark(tokens, number, gap, answered, language)):
            yield _mark(mark, token.start)
            after_colon = mark == IMPLIED_COLON
        yield token
        answered = after_colon and _is_answer(token, language)
        after_colon = token.word in (":", IMPLIED_COLON)
    if after_colon and sentence[tokens[-1].end :].strip(" .") in (*_DASHES, "∅"):
        yield _Token("0", tokens[-1].end, len(sentence))


def _implied_mark(
    tokens: list[_Token], number: int, gap: str, answered: bool, language: Language
) -> str | None:
    """The mark, if any, that the `gap` before a token stands for."""
    previous, word = tokens[number - 1].word, tokens[number].word
    before, after = language.classes(previous), language.classes(word)
    if previous == "/" and gap == " " and "opener" in after:
        # "No A / small B" is two statements, but "no right / left A" is one.
        return IMPLIED_COLON if "noun" in language.classes(tokens[number - 2].word) else None
    is_plain = gap == " " and not answered and "noun" not in before and "opener" not in after
    if is_plain or not word[0].isalnum() or not (previous[0].isalnum() or previous == ")"):
        return None
    following = [token.word for token in tokens[number + 1 : number + 1 + _LONGEST_FIELD_NAME]]
    # The indent of a wrapped line is no gap, and spare spaces may be what is left of one.
    gap = " " if "\n" in gap else gap
    is_parted = bool(_SEPARATOR.search(gap)) or ("  " in gap and _is_capitalised(word))
    if answered:
        is_next_field = is_parted or (word.isupper() and _WIDE_GAP in gap) or _names_field(word, following)
        return ";" if is_next_field else None
    if language.is_connector(previous) or not BEFORE.isdisjoint(roles_of(previous, language)):
        return None
    if is_parted or (_WIDE_GAP in gap and ("noun" in before or "answer" in after)):
        is_range = previous[-1].isdigit() and word[0].isdigit()
        return None if is_range or ("continuation" in after and not _is_capitalised(word)) else IMPLIED_COLON
    return IMPLIED_COLON if _runs_on(previous, gap.strip(), word, following, language) else None


def _runs_on(previous: str, sign: str, word: str, following: list[str], language: Language) -> bool:
    """Whether a statement starts at `word`, with no punctuation to say so."""
    after_noun, classes = "noun" in language.classes(previous), language.classes(word)
    if sign not in ("", "-") or "continuation" in classes:
        return False
    is_acronym = word[1:].isupper() and previous.islower() and SIDES.isdisjoint(roles_of(word, language))
    if not sign and (_is_capitalised(word) or is_acronym):
        # A capital tells nothing where every word has one.
        stands_out = previous.islower() or (language.capitalises_nouns and after_noun)
        return sum([after_noun, "opener" in classes, stands_out]) > 1
    has_noun = bool(following) and following[0][0].isalpha() and not language.is_connector(following[0])
    return after_noun and "opener" in classes and has_noun


def _names_field(word: str, following: list[str]) -> bool:
    if not word[0].isupper() or ":" not in following:
        return False
    return all(each[0].isalpha() and not _is_capitalised(each) for each in following[: following.index(":")])


def _is_capitalised(word: str) -> bool:
    return word[0].isupper() and word[1:].islower()


def _with_boxes_read(tokens: list[_Token], language: Language) -> Iterator[_Token]:
    """Of the answers on offer only the ticked one stays. An empty box denies the finding beside it."""
    boxes = [number for number, token in enumerate(tokens) if token.ticked is not None]
    step = 1 if _boxes_lead(tokens, boxes[0], language) else -1
    is_untouched = not any(tokens[number].ticked for number in boxes)
    read = [[token] for token in tokens]
    for number in boxes:
        box, beside = tokens[number], number + step
        if 0 <= beside < len(tokens) and _is_option(option := tokens[beside], language):
            read[number] = [box._replace(word=UNANSWERED)] if is_untouched else []
            if not box.ticked:
                read[beside] = []
            elif _is_answer(option, language):
                read[beside] = [_mark(IMPLIED_COLON, option.start), option, _mark(";", option.end)]
        elif step > 0:
            read[number] = [_mark(";", box.start), *([] if box.ticked else [box._replace(word=UNTICKED)])]
        else:
            denial = [] if box.ticked else [_mark(IMPLIED_COLON, box.start), box._replace(word="0")]
            read[number] = [*denial, _mark(";", box.end)]
    previous = ""
    for token in (token for replacement in read for token in replacement):
        if not (token.word == IMPLIED_COLON and previous == ":"):
            yield token
        previous = token.word


def _boxes_lead(tokens: list[_Token], first: int, language: Language) -> bool:
    """Whether each box stands before its words, as in "[x] yes", and not after them."""
    if first == 0:
        return True
    if first == len(tokens) - 1 or _is_answer(tokens[first - 1], language):
        return False
    following = tokens[first + 1]
    return following.word.isalnum() and (tokens[first - 1].word in ":,;?" or _is_option(following, language))


def _is_option(token: _Token, language: Language) -> bool:
    return _is_answer(token, language) or not SIDES.isdisjoint(roles_of(token.word, language))


def _is_answer(token: _Token, language: Language) -> bool:
    return "answer" in language.classes(token.word)


def _mark(mark: str, at: int) -> _Token:
    return _Token(mark, at, at)
