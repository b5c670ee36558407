"""A sentence as tokens, with the punctuation that its layout implies.

Dashes, dot leaders, wide gaps, tick boxes and a capital in mid-sentence part a field from its answer, or
one statement from the next. They become colons and semicolons, which is all that the cues need to know.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from mlcore.rules.cues import BEFORE, SIDES, UNANSWERED, UNTICKED, roles_of
from mlcore.text.languages import WORDS_REMEMBERED, Language
from mlcore.text.patterns import END, START
from mlcore.text.tokens import BOX, IMPLIED_COLON, TOKEN, Range

_BOX_OR_TOKEN = re.compile(f"{BOX.pattern}|(?P<word>{TOKEN.pattern})")
# Most sentences have none of these signs, and no noun before a capital or an opener.
_SIGN = re.compile(r"[^\w ,.;/'’-]|[_øØ]|[/-] |-(?i:ve)|--|  |\. ?\.")
_RUN_ON = re.compile("[nN][oCN]|.O")
_SEPARATOR = re.compile(r"[|=—→…\t]|\s[-–*]+>?\s|[-–]\s|--|__|\. ?\.")
_DASHES = ("-", "–", "−")
_NOTHING = "øØ∅"
_LONGEST_FIELD_NAME = 4


class _Token(NamedTuple):
    word: str
    start: int
    end: int
    # For a box, whether it is ticked.
    ticked: bool | None = None


class Tokens:
    """The first and the last are the sentence's start and end. Like implied marks, they have no length."""

    def __init__(self, sentence: str, language: Language) -> None:
        self._sentence = sentence
        self._spans: list[Range] = []
        words = TOKEN.findall(sentence)
        if _SIGN.search(sentence) or _RUN_ON.search("".join(map(_shapes(language), words))):
            tokens = list(_punctuated(sentence, language))
            words = [token.word for token in tokens]
            self._set_spans([(token.start, token.end) for token in tokens])
        self.words = [START, *words, END]

    @property
    def spans(self) -> list[Range]:
        if not self._spans:
            self._set_spans([token.span() for token in TOKEN.finditer(self._sentence)])
        return self._spans

    def range(self, start: int, end: int) -> Range:
        spans = self.spans
        return spans[start][0], spans[end - 1][1]

    def touched(self, start: int, end: int) -> tuple[int, int]:
        """The first token that a range of characters touches, and the one after the last."""
        last = len(self.words) - 1
        first = bisect_right(self.spans, start, 1, last, key=lambda span: span[1])
        return first, bisect_left(self.spans, end, 1, last, key=lambda span: span[0])

    def _set_spans(self, spans: list[Range]) -> None:
        first, last = (spans[0][0], spans[-1][1]) if spans else (0, 0)
        self._spans = [(first, first), *spans, (last, last)]


@cache
def _shapes(language: Language) -> Callable[[str], str]:
    """A letter for each word: n for a noun, o for an opener, c for any other; a capital if it has one."""

    @lru_cache(WORDS_REMEMBERED)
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
    last = ""
    for number, token in enumerate(tokens):
        gap = sentence[tokens[number - 1].end if number else 0 : token.start]
        if token.word.lower() == "ve" and gap.endswith(_DASHES):
            token = token._replace(word="neg", start=token.start - 1)
        elif token.word in _NOTHING:
            token = token._replace(word="0" if last in (":", IMPLIED_COLON) else UNTICKED)
        elif number and (mark := _implied_mark(tokens, number, gap, last, language)):
            yield _Token(mark, token.start, token.start)
            last = mark
        yield token
        # An answer is known by the colon before it.
        last = last if last in (":", IMPLIED_COLON) and _is_answer(token, language) else token.word
    if last == ":" and tokens[-1].word == ":" and sentence[tokens[-1].end :].strip(" .") in (*_DASHES, "∅"):
        yield _Token("0", tokens[-1].end, len(sentence))


def _implied_mark(tokens: list[_Token], number: int, gap: str, last: str, language: Language) -> str | None:
    previous, word = tokens[number - 1].word, tokens[number].word
    if previous == "/" and gap == " " and "opener" in language.classes(word):
        # "No A / small B" is two statements, but "no right / left A" is one.
        return IMPLIED_COLON if "noun" in language.classes(tokens[number - 2].word) else None
    if not (previous[-1].isalnum() or previous == ")") or not word[0].isalnum():
        return None
    before, after = language.classes(previous), language.classes(word)
    if gap == " " and last == previous and "noun" not in before and "opener" not in after:
        return None
    following = [token.word for token in tokens[number + 1 : number + 1 + _LONGEST_FIELD_NAME]]
    # The indent of a wrapped line is no gap.
    gap = " " if "\n" in gap else gap
    is_parted = bool(_SEPARATOR.search(gap))
    if last != previous:
        return ";" if is_parted or "  " in gap or (word[0].isupper() and ":" in following) else None
    if "  " in gap and not is_parted:
        # Spare spaces are also what a wrapped line leaves when it is joined up again.
        is_parted = word.istitle() or "answer" in after or ("noun" in before and "   " in gap)
    if language.is_connector(previous) or not BEFORE.isdisjoint(roles_of(previous, language)):
        return None
    if is_parted:
        is_range = previous[-1].isdigit() and word[0].isdigit()
        return None if is_range or ("continuation" in after and not word.istitle()) else IMPLIED_COLON
    if gap not in (" ", "-"):
        return None
    is_acronym = word.isupper() and previous.islower() and SIDES.isdisjoint(roles_of(word, language))
    if (word.istitle() or is_acronym) and len(word) > 1 and gap == " ":
        # A capital tells nothing where every word has one.
        stands_out = previous.islower() or (language.capitalises_nouns and "noun" in before)
        signs = ["noun" in before, "opener" in after, stands_out]
        opens = sum(signs) > 1 and "continuation" not in after
    else:
        has_noun = bool(following) and following[0].isalpha() and not language.is_connector(following[0])
        opens = "noun" in before and "opener" in after and has_noun
    return IMPLIED_COLON if opens else None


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
