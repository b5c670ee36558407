"""Finds the categories of a scale, such as "BI-RADS® category: IVb", however a report spells them."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from mlcore.errors import Refusal
from mlcore.rules.cues import SIDES, roles_of
from mlcore.rules.matcher import Matcher
from mlcore.scheme import Label, literal_term
from mlcore.text import TOKEN, Language, Range, fold
from mlcore.text.patterns import GAP, wordings

_ROMAN = {numeral: number for number, numeral in enumerate(["i", "ii", "iii", "iv", "v", "vi"], 1)}
_NUMBER = r"\d{1,2}|iv|vi?|i{1,3}"
# A Roman numeral takes fewer letters, or "is", "vs" and "via" would be codes.
_CODE = re.compile(r"(\d{1,2}|(?:iv|v|i{1,3})(?=[a-c]?$)|vi$|ii(?=f$))([a-dfxms]{0,2})|([a-e])")
_NAME_AND_CODE = re.compile(rf"(.*?)(?:\b|(?<=\D)(?=\d))((?:{_NUMBER}) ?[a-dfxms]?|[a-e])")
_PIECE = re.compile(r"\d+(?:[.,]\d+)*\w*|[^\W_]+'?|\S")
# A decimal, a year or an ordinal after a scale's name is its edition.
_EDITION = re.compile(r"v ?\d[\d.]*|version ?\d[\d.]*|\d\.\d|(?:19|20)\d\d|\d(?:th|e|eme)\b|edi[ct]ion|ed\b")
_LETTER_APART = re.compile(r"(?: ?[-(] ?| )([a-dx])(?![\w'-])")
_NEXT_WORD = re.compile(r" +([^\W\d_]+)")
_QUANTITY = re.compile(r" ?(?:%|[cm]m\b|x ?\d|o' ?clock|h\b)|[:/.]\d\d|/\d+/")
_BARE_NUMBER = re.compile(r"(?:^|[^\w\s])[ \t]*(\d)(?![\d%]|[.,]\d)", re.MULTILINE)
_PAUSE = re.compile(r"[,;]|(?<![ck]at)\.\s")
_COUNTED = re.compile(r"(?: ?(?:[-–]|to|a) ?\d+)?[ -]([^\W\d_]+)")
_NEXT_ITEM = re.compile(r"\n *\d[.)] ")
_FURTHEST = 160
_SHORTEST_NAME = 2
_SHORTEST_LEGEND = 4


class Code(NamedTuple):
    """ "4a" is 4 and "a". A letter alone has no number."""

    number: int | None
    letters: str


class Category(NamedTuple):
    code: Code
    # From the scale's name, where that comes just before it.
    range: Range
    code_start: int


class _Flattening(dict[int, str]):
    """Folds each character to one character, so that positions stay."""

    def __missing__(self, point: int) -> str:
        folded = fold(chr(point))
        self[point] = folded if len(folded) == 1 else " " if chr(point) == "™" else chr(point)
        return self[point]


_FLAT = _Flattening()


def flat(text: str) -> str:
    return text.lower() if text.isascii() else text.translate(_FLAT)


@cache
def scale_cues(language: Language) -> Matcher[str]:
    patterns = [(language.fill(cue), str(role)) for role, cues in language.scale_cues.items() for cue in cues]
    return Matcher(patterns, language, inflect=False)


def option_terms(choice: Label) -> dict[str, tuple[str, ...]]:
    """An ordered choice whose options have no terms goes by those of their names that are words."""
    if not choice.ordered or any(choice.options.values()):
        return choice.options
    terms: dict[str, tuple[str, ...]] = {}
    for option in choice.options:
        parts = _split(option)
        if parts is None or 0 < len(parts[0]) < _SHORTEST_NAME:
            # An option such as "+" makes no term.
            with suppress(Refusal):
                terms[option] = (literal_term(option.replace("_", " ")),)
    return terms


class Scale:
    """What a choice's options and terms say of its scale: its names, and the code of each option."""

    def __init__(self, choice: Label, language: Language) -> None:
        self._language = language
        self._cues = scale_cues(language)
        self._organs = language.plain_set(language.paired_organs)
        self._category_words = language.plain_set(language.scale_cues["category"])
        self._numerals = {it: Code(at, "") for at, it in enumerate(language.scale_cues.get("numeral", ()))}
        self._options: dict[Code, str] = {}
        names: list[str] = []
        for option, terms in choice.options.items():
            for name, code in filter(None, map(_split, _spelt_out(terms))):
                if len(name) >= _SHORTEST_NAME:
                    names.append(name)
                    self._options.setdefault(code, option)
        if choice.ordered:
            own = {option: parts for option in choice.options if (parts := _split(option))}
            self._options = {code: option for option, (_, code) in own.items()} | self._options
            names += [name for name, _ in own.values()]
            names += _spelt_out(choice.terms) or [choice.key, choice.title]
        patterns = {pattern for name in names if (pattern := self._name_pattern(name))}
        either = "|".join(sorted(patterns, key=lambda it: (-len(it), it)))
        self._name = re.compile(rf"(?<![^\W_])(?:{either})") if either else None
        self._category = re.compile(rf"\b(?:{'|'.join(sorted(self._category_words))})\b")
        self._has_numbers = any(code.number is not None for code in self._options)

    @property
    def has_codes(self) -> bool:
        return bool(self._name and self._options)

    def option(self, code: Code) -> str | None:
        """ "4AS" is 4A, or else 4, where the choice has nothing closer."""
        shorter = (Code(code.number, code.letters[:end]) for end in range(len(code.letters), -1, -1))
        return next((self._options[it] for it in shorter if it in self._options), None)

    def is_named_in(self, text: str) -> bool:
        return bool(self._name and self._name.search(flat(text)))

    def categories(self, text: str) -> list[Category]:
        """In the order of the text, with any that the choice has no option for."""
        if not (self._name and self._options):
            return []
        folded = flat(text)
        names = [found.span() for found in self._name.finditer(folded)]
        if names and self._has_numbers:
            unnamed = self._category.finditer(folded)
            names += [found.span() for found in unnamed if self._stands_alone(folded, found.start())]
        found: dict[int, Category] = {}
        for name in names:
            for category in self._after(text, folded, name):
                known = found.setdefault(category.code_start, category)
                # A name of its own replaces none.
                if known.range[0] == known.code_start:
                    found[category.code_start] = category
        return [found[start] for start in sorted(found)]

    def legends(self, text: str, categories: Sequence[Category]) -> Iterator[Range]:
        """Where the categories are listed in order, from the lowest, with or without the scale's name."""
        by_start = {it.code_start: _step(it.code) for it in categories}
        shortest = max(min(_SHORTEST_LEGEND, len({_step(code) for code in self._options})), 3)
        bare = {
            it.start(1): int(it[1])
            for it in _BARE_NUMBER.finditer(text)
            if not _QUANTITY.match(text, it.end())
        }
        steps = sorted((bare | by_start).items())
        for at, (start, first) in enumerate(steps):
            if first > 1 or start not in by_start:
                continue
            end, last = start, first
            for position, step in steps[at + 1 : at + _FURTHEST]:
                if position - end > _FURTHEST or self._parts_a_list(text[end:position]):
                    break
                if position not in by_start and _is_item(text, position) != _is_item(text, start):
                    continue
                if step == last + 1 or (step == last and step > 1 and position in by_start):
                    end, last = position, step
                elif position in by_start:
                    break
            if last - first + 1 >= shortest:
                yield start, end + 1

    def is_padding(self, word: str) -> bool:
        """Whether a word can stand between a category and what is said of it, and say nothing itself."""
        return (
            not word[0].isalpha()
            or self._language.is_connector(word)
            or self._language.plain(word) in self._organs
            or not SIDES.isdisjoint(roles_of(word, self._language))
        )

    def _name_pattern(self, name: str) -> str:
        """Any spacing fits. "Final BI-RADS category" names the scale by its middle word."""
        words = re.findall(r"[^\W_]+", flat(name))
        padding = {
            at
            for start, end, roles in self._cues.find_longest(words)
            if not roles.isdisjoint(["category", "filler"])
            for at in range(start, end)
        }
        telling = [word for at, word in enumerate(words) if at not in padding]
        letters = "".join(telling if len("".join(telling)) > 3 else words)
        if len(letters) < _SHORTEST_NAME:
            return ""
        apart = r"[\W_]{0,3}" if len(letters) > 3 else ""
        plural = "?" if letters.endswith("s") and len(letters) > 4 else ""
        stem, last = apart.join(letters[:-1]), f"(?:{apart}{letters[-1]}){plural}"
        return rf"{stem}{last}(?:tm)?(?=[\W\d_]|$|(?:iv|i{{2,3}})[a-c]?\b)"

    def _stands_alone(self, folded: str, start: int) -> bool:
        """Whether the word "category" here is not that of something else, as in "density category 3"."""
        before = re.split(r"[.\n;,(]", folded[max(start - _FURTHEST, 0) : start])[-1]
        words = TOKEN.findall(before)
        known = self._known(words)
        return all(at in known or self.is_padding(word) for at, word in enumerate(words))

    def _known(self, words: list[str], role: str = "") -> set[int]:
        """The positions of the words in cues, or in those of one role."""
        cues = self._cues.find_longest(words)
        return {at for start, end, roles in cues if not role or role in roles for at in range(start, end)}

    def _after(self, text: str, folded: str, name: Range) -> Iterator[Category]:
        """The codes that follow a name with nothing but padding between: "right 2, left 4"."""
        pieces = list(_PIECE.finditer(folded, name[1], name[1] + _FURTHEST))
        words = [piece[0] for piece in pieces]
        known, replacing = self._known(words), self._known(words, "becomes")
        taken, is_first = name[1], True
        for at, piece in enumerate(pieces):
            start = piece.start()
            if start < taken:
                continue
            if not is_first and (_is_item(text, start) or (piece[0] == "." and at + 1 not in replacing)):
                return
            if is_first and (edition := _EDITION.match(folded, start)):
                taken = edition.end()
            elif _is_item(text, start) and _NEXT_ITEM.search(text, start, start + _FURTHEST):
                return
            elif found := self._code_at(text, folded, piece):
                code, taken = found
                is_near = (
                    is_first and piece[0] not in self._numerals and not _PAUSE.search(folded, name[1], start)
                )
                if not is_near and not self._counts_nothing(folded, taken, at + 1 in known):
                    return
                yield Category(code, (name[0] if is_first else start, taken), start)
                is_first = False
            elif piece[0][0].isdigit() or not (at in known or self.is_padding(piece[0])):
                return

    def _counts_nothing(self, folded: str, end: int, before_a_cue: bool) -> bool:
        """Whether a number far from the scale's name stands alone, unlike that of "6-month follow-up"."""
        counted = _COUNTED.match(folded, end)
        return counted is None or before_a_cue or self.is_padding(counted[1])

    def _code_at(self, text: str, folded: str, piece: re.Match[str]) -> tuple[Code, int] | None:
        code, end = self._numerals.get(piece[0]) or _code(fold(piece[0])), piece.end()
        if code is None or _QUANTITY.match(folded, end):
            return None
        if code.number is None:
            return (code, end) if code in self._options and self._is_letter(text, piece.start()) else None
        if not self._has_numbers:
            return None
        if piece[0] == "i" and text[piece.start()] == "i" and _NEXT_WORD.match(text, end):
            # The Danish for "in".
            return None
        apart = None if code.letters else _LETTER_APART.match(folded, end)
        if apart and self._is_letter(text, apart.start(1)):
            closes = "(" in apart[0] and folded.startswith(")", apart.end())
            return Code(code.number, apart[1]), apart.end() + closes
        return code, end

    def _is_letter(self, text: str, at: int) -> bool:
        """Whether this is a category's letter, and not the word of "4 à droite" or "4 a la derecha"."""
        if not text[at].isascii():
            return False
        following = _NEXT_WORD.match(text, at + 1)
        if text[at] not in "aA" or following is None:
            return True
        is_side = not SIDES.isdisjoint(roles_of(following[1], self._language))
        return text[at] == "A" and following[1].islower() and not is_side

    def _parts_a_list(self, between: str) -> bool:
        words = TOKEN.findall(between)
        return any("legend" in roles for _, _, roles in self._cues.find_longest(words)) or any(
            not SIDES.isdisjoint(roles_of(word, self._language)) for word in words if len(word) > 3
        )


def _spelt_out(terms: Sequence[str]) -> list[str]:
    """The wordings of those terms that have no gap or star, and not too many."""
    spelt: list[str] = []
    for term in terms:
        with suppress(ValueError):
            spelt += [it for it in wordings(term) if GAP not in it and "*" not in it]
    return spelt


def _split(wording: str) -> tuple[str, Code] | None:
    """ "BI-RADS 4a" as its name and its code. The name is empty in "4a"."""
    found = _NAME_AND_CODE.fullmatch(" ".join(re.findall(r"[^\W_]+", fold(wording))))
    code = found and _code(found[2].replace(" ", ""))
    return (found[1].strip(), code) if found and code and not re.search(r"\d", found[1]) else None


def _code(word: str) -> Code | None:
    if (found := _CODE.fullmatch(word)) is None:
        return None
    if found[3]:
        return Code(None, found[3])
    return Code(_ROMAN.get(found[1]) or int(found[1]), found[2])


def _step(code: Code) -> int:
    """Its place on its scale, which 4A shares with 4B."""
    return ord(code.letters[0]) - ord("a") + 1 if code.number is None else code.number


def _is_item(text: str, at: int) -> bool:
    """Whether a number opens a line as that of a numbered list does."""
    line = text[max(at - 8, 0) : at].rstrip(" \t")
    return (not line or line[-1] == "\n") and text[at + 1 : at + 3] in (". ", ") ")
