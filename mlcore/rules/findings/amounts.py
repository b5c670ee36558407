"""The numbers of a sentence, with their units and what each is used for. Positions count tokens."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import get_args

from mlcore.rules.findings.wording import Wording
from mlcore.scheme import convert
from mlcore.text import TOKEN, Range, fold
from mlcore.text.lexicon import AMOUNT, DATE, Use
from mlcore.text.patterns import END, START, wordings

_SYMBOLS = (
    "mm",
    "cm",
    "ml",
    "cl",
    "dl",
    "mg",
    "kg",
    "g",
    "mmHg",
    "kPa",
    "HU",
    "%",
    "°",
    "mm3",
    "cm3",
    "mm2",
    "cm2",
)
_SYNONYMS = {"cc": "ml", "ccm": "ml", "mm³": "mm3", "cm³": "cm3", "mm²": "mm2", "cm²": "cm2"}
LENGTHS = ("mm", "cm")
TIMES = ("days", "weeks", "months", "years")
_DIGITS = r"(?:\d{1,6}+(?:[.,]\d{1,4}+)?|\.\d{1,4}+)"
# Keeps out the "5" of "L5", of "L4-5" and of "2.5".
_START = r"(?<!\w)(?<!\d[.,])(?<![^\W\d]\d[-–])"
_DATE = r"\d{1,4}(?P<part>[/.-])\d{1,2}(?P=part)\d{2,4}|\d{1,2}/(?:19|20)\d\d|(?:19|20)\d\d"
_THOUSANDS = re.compile(r"[1-9]\d{0,2}[,.]\d{3}")
_DIGIT = re.compile(r"\d")
_BOUND = re.compile(r"(?<![-=])[<>≤≥]=?\s*$")
_ARROWS = ("→", "->", "-->", "=>")
_DASHES = ("-", "–", "—")
_PRECEDENCE: tuple[str, ...] = get_args(Use)
_LINKS = frozenset(["and", "or", "to", ",", "respectively"])
_LONGEST_LINK = 2


@dataclass(slots=True)
class Amount:
    """A number, or the axes of a size. All are in `unit`, which is empty if the report gives none."""

    numbers: tuple[float, ...]
    unit: str
    range: Range
    at: int
    use: str = ""
    # Where it is a range, such as "3-4 mm", the lower end.
    low: float | None = None


class AmountReader:
    def __init__(self, wording: Wording, own_units: Iterable[str]) -> None:
        self._wording = wording
        lexicon = wording.lexicon
        spelt = {word: unit for unit, words in lexicon.units.items() for it in words for word in wordings(it)}
        units = {unit: unit for unit in (*own_units, *_SYMBOLS) if unit} | _SYNONYMS | spelt
        self._units = {fold(word): unit for word, unit in units.items()}
        self._numbers = {fold(word): number for word, number in lexicon.numbers.items()}
        # A number in words counts only before one of these.
        self._spelt_units = frozenset(
            typed for it in spelt for word in (it, fold(it)) for typed in (word, word.upper(), word.title())
        )
        number = rf"{_DIGITS}|{_any_of(lexicon.numbers)}\b"
        unit = rf"(?:{_any_of(units)}|[^\W\d]{{1,4}}(?=/))(?:/[^\W\d]{{1,4}}[23²]?)?"
        unit = rf"{unit}(?:(?![\w'’])|(?=x ?\d))"
        times = rf"\s{{0,3}}{_any_of(['x', '×', '*', *lexicon.times])}\s{{0,3}}"
        axis = rf"({number})(?:\s{{0,3}}-?({unit}))?"
        self._axis = re.compile(axis, re.IGNORECASE)
        amount = (
            rf"{_START}(?:(?P<date>{_DATE})(?!\w|\s?{unit})|{axis}(?:{times}(?=[\d.]){axis}){{0,2}}(?!\w))"
        )
        self._amount = re.compile(amount, re.IGNORECASE)
        self._amount_in_digits = re.compile(rf"(?=[\d.]){amount}", re.IGNORECASE)

    def may_hold_any(self, sentence: str, words: list[str]) -> bool:
        return bool(_DIGIT.search(sentence)) or not self._spelt_units.isdisjoint(words)

    def read(self, sentence: str, words: list[str]) -> tuple[list[str], list[Range], list[Amount]]:
        """The sentence's words with one for each amount or date, their ranges, and the amounts."""
        pattern = self._amount_in_digits if self._spelt_units.isdisjoint(words) else self._amount
        words, ranges, amounts = [START], [(0, 0)], []
        position = 0

        def add_words(end: int) -> None:
            for token in TOKEN.finditer(sentence, position, end):
                words.append(token[0])
                ranges.append(token.span())

        for match in pattern.finditer(sentence):
            amount = None if match["date"] else self._parsed(sentence, *match.span())
            if (
                amount
                and not amount.unit
                and match[0][0].isalpha()
                and not self._opens_range(sentence, match)
            ):
                continue
            add_words(match.start())
            if amount:
                amount.at = len(words)
                amounts.append(amount)
            words.append(AMOUNT if amount else DATE)
            ranges.append(match.span())
            position = match.end()
        add_words(len(sentence))
        words.append(END)
        ranges.append((len(sentence), len(sentence)))
        if amounts:
            self._find_uses(sentence, words, amounts)
        if len(amounts) > 1:
            amounts = self._linked(sentence, words, amounts)
        return words, ranges, amounts

    def _opens_range(self, sentence: str, number: re.Match[str]) -> bool:
        """Whether a number in words is the "three" of "three to six months"."""
        link = TOKEN.search(sentence, number.end())
        return bool(
            link and "to" in self._wording.marks_of(link[0]) and self._amount.match(sentence, link.end() + 1)
        )

    def _parsed(self, sentence: str, start: int, end: int) -> Amount:
        axes = [
            (self._number(axis[1]), self._units.get(fold(axis[2]), axis[2]) if axis[2] else "")
            for axis in self._axis.finditer(sentence, start, end)
        ]
        unit = next((unit for _, unit in reversed(axes) if unit), "")
        numbers = [(convert(number, own, unit) if own else None) or number for number, own in axes]
        # The dash of "-20 HU" is a sign, unlike that of "10-20 HU" and "nodule -20 mm".
        is_signed = sentence[start - 1 : start] in ("-", "−") and sentence[start - 2 : start - 1] in " (:="
        if (
            start
            and is_signed
            and unit not in ("mm", "cm")
            and not sentence[: start - 1].rstrip()[-1:].isdigit()
        ):
            numbers[0], start = -numbers[0], start - 1
        return Amount(tuple(numbers), unit, (start, end), 0)

    def _number(self, typed: str) -> float:
        if typed[0].isalpha():
            return self._numbers.get(fold(" ".join(typed.split())), 0)
        if _THOUSANDS.fullmatch(typed):
            typed = typed.replace(self._wording.lexicon.thousands, "")
        return float(typed.replace(",", "."))

    def _find_uses(self, sentence: str, words: list[str], amounts: list[Amount]) -> None:
        """A phrase is about its first amount, and the longest phrase wins."""
        bare = {amount.at for amount in amounts if not amount.unit}
        best: dict[int, tuple[int, int, str]] = {}
        for use, named in self._wording.uses.find_all(words):
            # The "à" of "de 2 à 3 mm du lobe" opens no distance.
            if named[0] - 1 not in bare or "to" not in self._wording.marks_of(words[named[0]]):
                at = next(position for position in named if words[position] == AMOUNT)
                best[at] = max(best.get(at, (0, 0, "")), (len(named), -_PRECEDENCE.index(use), use))
        first, marks_of = amounts[0].at, self._wording.marks_of
        # "A nodule vs 2 cm cyst" compares no sizes.
        if first in best and "or" in marks_of(words[first - 1]) and "thing" in marks_of(words[first + 1]):
            del best[first]
        for amount in amounts:
            amount.use = best[amount.at][2] if amount.at in best else ""
            if amount.use != "aside" and _BOUND.search(
                sentence, max(amount.range[0] - 4, 0), amount.range[0]
            ):
                amount.use = "bound"

    def _linked(self, sentence: str, words: list[str], amounts: list[Amount]) -> list[Amount]:
        """Share units along "4 and 6 mm", and tell the range "3 to 4 mm" from the change "from 9 to 5 mm"."""
        dropped = set()
        for second, first in pairwise(reversed(amounts)):
            link = self._link(sentence, words, first, second)
            if link and not first.unit and (first.use != "aside" or link in ("dash", "to")):
                first.unit = second.unit
            if link == "arrow" or (link == "to" and self._is_change(words, first, second)):
                first.use, second.use = "earlier", "now"
            elif link in ("dash", "to") and first.unit == second.unit and len(first.numbers) == 1:
                second.low, second.range = first.numbers[0], (first.range[0], second.range[1])
                # What opens a range is about all of it, but its "from" is no earlier size.
                second.use = second.use or ("" if first.use == "earlier" and link == "to" else first.use)
                dropped.add(first.at)
            elif link == "and" and {first.use, second.use} == {"earlier", ""}:
                first.use = second.use = "earlier"
        kept = [amount for amount in amounts if amount.at not in dropped]
        for first, second in pairwise(kept):
            # "6 mm (was 4)".
            if second.use == "earlier" and not second.unit and words[second.at + 1] in (")", ",", ";", END):
                second.unit = first.unit
        return kept

    def _link(self, sentence: str, words: list[str], first: Amount, second: Amount) -> str:
        """How two amounts are joined, if nothing else stands between them."""
        between = words[first.at + 1 : second.at]
        sign = sentence[first.range[1] : second.range[0]].strip()
        if not between:
            # The dash of "Nodule 1 - 6 mm" has a space on each side.
            is_dash = sign in _DASHES and (
                first.unit or second.range[0] - first.range[1] == 1 or first.use != "aside"
            )
            return "arrow" if sign in _ARROWS else "dash" if is_dash else ""
        marks = [self._wording.marks_of(word) & _LINKS for word in between[: _LONGEST_LINK + 1]]
        if len(marks) > _LONGEST_LINK or not (all(marks) or (len(marks) == 1 and second.use == "earlier")):
            return ""
        if "to" in marks[0]:
            # "Masse de 15 mm à 10 mm de la plèvre".
            return "" if first.unit and second.use == "aside" else "to"
        if "and" in marks[0] and "ranging" in self._wording.marks_of(words[first.at - 1]):
            return "to"
        if between == [","] and words[first.at - 1] in ("(", "/", ":"):
            return ""
        return "and" if "and" in marks[0] else "list"

    def _is_change(self, words: list[str], first: Amount, second: Amount) -> bool:
        if {first.unit, second.unit} != {"mm", "cm"} and (first.unit != second.unit or first.unit in TIMES):
            return False
        marks = frozenset().union(*map(self._wording.marks_of, words[: second.at]))
        if "ranging" in marks:
            return False
        has_shrunk = max(first.numbers) > max(second.numbers) and first.unit == second.unit
        if has_shrunk or "moving" in marks or len(first.numbers) > 1:
            return True
        phrases = self._wording.values.find_longest(words)
        return any(not roles.isdisjoint(["change larger", "change smaller"]) for _, _, roles in phrases)


def _any_of(words: Iterable[str]) -> str:
    """Longest first, with or without accents."""
    spellings = sorted(
        {typed for word in words for typed in (word, fold(word))}, key=lambda it: (-len(it), it)
    )
    return f"(?:{'|'.join(map(re.escape, spellings))})"
