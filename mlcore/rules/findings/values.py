"""Every value that one sentence states, before any is given to a finding. Positions count tokens."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mlcore.rules.findings.amounts import LENGTHS, TIMES, Amount, AmountReader
from mlcore.rules.findings.wording import wording
from mlcore.rules.matcher import Matcher
from mlcore.rules.terms import Match, Meaning, longest_matches, without_exceptions
from mlcore.scheme import (
    BUILT_IN_DETAILS,
    CHANGE,
    INTERVAL,
    PRIOR_SIZE,
    SIZE,
    Quantity,
    Scheme,
    convert,
    literal_term,
)
from mlcore.text import TOKEN, Range
from mlcore.text.patterns import END, START

# Whatever units a scheme asks for, the rules reckon in these.
RECKONED_IN = {SIZE: "mm", PRIOR_SIZE: "mm", INTERVAL: "months"}
# These shape the rows even where a scheme has no such option.
_TELLING = ("both", "resolved")
# How many words may stand between a number and the term that names it.
_TERM_REACH, _NUMBER_LABEL_REACH = 6, 12


class Stated(NamedTuple):
    key: str
    value: str | tuple[float, ...]
    range: Range
    start: int
    end: int
    # What a number is used for, as the lexicon's `amounts` say.
    use: str = ""


class Scan(NamedTuple):
    words: list[str]
    ranges: list[Range]
    # What may go to a finding, and the values of number labels, in order.
    stated: list[Stated]
    # Each value in the scheme's own units, with the measurements that the rules take for something else.
    offered: list[tuple[str, str | tuple[float, ...], Range]]


class ValueReader:
    def __init__(self, scheme: Scheme) -> None:
        self._wording = wording(scheme.language)
        self._types = scheme.detail_types
        asked = {key: self._types[key] for label in scheme.detailed.values() for key in label.details}
        self._asked = asked
        self._numbers = {key: label for key, label in scheme.numbers.items() if isinstance(label, Quantity)}
        own_numbers = {key: it for key, it in asked.items() if it.is_number and not self._is_reckoned(key)}
        self._quantities: dict[str, Quantity] = own_numbers | self._numbers
        self._unnamed = [key for key, it in (own_numbers | self._numbers).items() if not it.terms]
        self._amounts = AmountReader(self._wording, [it.unit for it in self._quantities.values()])
        terms = list(self._terms(scheme))
        self._own = Matcher(terms, self._wording.language, inflect=True) if terms else None
        # A built-in option keeps the language's wording unless the scheme drops it or words it otherwise.
        self._worded = {
            f"{key} {option}": (key, option)
            for key, detail in BUILT_IN_DETAILS.items()
            for option in detail.options
            if self._types[key].options.get(option, () if option in _TELLING else None) == ()
        }
        # Load the units now, so that the first report does not wait for it.
        convert(1, "cm", "mm")

    def read(self, sentence: str) -> Scan | None:
        """None if it states nothing."""
        words = TOKEN.findall(sentence)
        if self._amounts.may_hold_any(sentence, words):
            words, ranges, amounts = self._amounts.read(sentence, words)
        else:
            words, ranges, amounts = [START, *words, END], [], []
        phrases = self._wording.values.find_longest(words)
        own = self._own.find_all(words) if self._own else []
        if not (own or amounts or any("denial" not in roles for _, _, roles in phrases)):
            return None
        ranges = ranges or word_ranges(sentence)
        own = longest_matches(without_exceptions(own), labels_compete=False) if len(own) > 1 else own
        stated = self._options(words, ranges, phrases, own)
        offered = [(it.key, it.value, it.range) for it in stated if self._is_offered(it)]
        if amounts:
            stated += self._measurements(words, amounts, own)
            stated.sort(key=lambda it: it.start)
            offered += [each for amount in amounts for each in self._offers(amount)]
            offered.sort(key=lambda it: it[2])
        return Scan(words, ranges, stated, offered) if stated or offered else None

    def in_own_unit(self, key: str, numbers: tuple[float, ...]) -> tuple[float, ...] | None:
        """A detail's reckoned numbers as the scheme stores them. None if it cannot have them."""
        detail = self._types[key]
        return _converted(numbers, RECKONED_IN[key] if self._is_reckoned(key) else detail.unit, detail)

    def _is_offered(self, stated: Stated) -> bool:
        detail = self._asked.get(stated.key)
        return detail is not None and (detail.is_number or stated.value in detail.options)

    def _is_reckoned(self, key: str) -> bool:
        return key in RECKONED_IN and convert(1, RECKONED_IN[key], self._types[key].unit) is not None

    def _terms(self, scheme: Scheme) -> Iterator[tuple[str, Meaning]]:
        for key, entry in [*self._asked.items(), *scheme.numbers.items()]:
            yield from ((term, Meaning("term", key)) for term in entry.terms)
            yield from ((term, Meaning("except", key)) for term in entry.exceptions)
            built_in = BUILT_IN_DETAILS[key].options if key in BUILT_IN_DETAILS else {}
            for option, terms in entry.options.items():
                if not terms and option not in built_in and re.search(r"[^\W_]", option):
                    terms = (literal_term(option.replace("_", " ")),)
                yield from ((term, Meaning("option", key, option)) for term in terms)

    def _options(
        self,
        words: list[str],
        ranges: list[Range],
        phrases: list[tuple[int, int, frozenset[str]]],
        own: list[Match],
    ) -> list[Stated]:
        found = [(at[0], at[-1] + 1, it.label, it.option) for it, at in own if it.kind == "option"]
        claimed = {(it.label, position) for it, at in own if it.kind != "term" for position in at}
        denials: dict[int, bool] = {}
        for start, end, roles in phrases:
            for role in sorted(roles):
                if role.startswith("denial"):
                    denials[end] = role == "denial"
                elif role == "changed":
                    found.append((start, end, CHANGE, ""))
                elif role.startswith(INTERVAL):
                    found.append((start, end, INTERVAL, role.partition(" ")[2]))
                elif (meant := self._worded.get(role)) and not (
                    claimed and any((meant[0], at) in claimed for at in range(start, end))
                ):
                    found.append((start, end, *meant))
        found.sort()
        stated = []
        # Where the denial of the last value started, where that value ended, and whether it was "new".
        last_denial, last_end, of_new = 0, 0, False
        for start, end, key, option in found:
            denial = self._denial(words, start, denials) if denials else 0
            if (
                last_denial
                and not denial
                and last_end < start
                and self._are_alternatives(words[last_end:start])
            ):
                denial = last_denial
            of_new = bool(denial) and (option == "new" or (of_new and denial == last_denial))
            last_denial, last_end = denial, end
            while not words[start][0].isalnum() and start < end - 1:
                start += 1
            while not words[end - 1][0].isalnum() and start < end - 1:
                end -= 1
            if denial and key == CHANGE and option in ("larger", "smaller", ""):
                # "No new or enlarging nodules" is about none of those that the report describes.
                if not of_new and "change stable" in self._worded:
                    stated.append(Stated(key, "stable", (ranges[denial][0], ranges[end - 1][1]), denial, end))
            elif option and not denial:
                value = (float(option),) if key == INTERVAL and self._types[key].is_number else option
                stated.append(Stated(key, value, (ranges[start][0], ranges[end - 1][1]), start, end))
        return stated

    def _denial(self, words: list[str], start: int, denials: dict[int, bool]) -> int:
        """The position of the word that denies the value at `start`, or 0."""
        for position in range(start, max(start - _TERM_REACH, 0), -1):
            if position in denials:
                return position - 1 if denials[position] or position == start else 0
            if not self._wording.is_filler(words[position - 1]):
                break
        return 0

    def _are_alternatives(self, between: list[str]) -> bool:
        """Whether a denial goes on across these words, as in "no calcification or cavitation"."""
        return "or" in self._wording.marks_of(between[0]) and all(map(self._wording.is_filler, between[1:]))

    def _measurements(self, words: list[str], amounts: list[Amount], own: list[Match]) -> list[Stated]:
        stated = []
        claimed = set()
        terms = [(meaning.label, named) for meaning, named in own if meaning.kind == "term"]
        for number, (key, named) in enumerate(terms):
            if key in self._quantities:
                # What follows another number's term is that number's.
                limit = next((at[0] for other, at in terms[number + 1 :] if other != key), len(words))
                for amount, value in self._beside(words, amounts, key, named, limit):
                    stated.append(Stated(key, value, amount.range, amount.at, amount.at + 1, amount.use))
                    claimed |= set() if key in self._numbers else {amount.at}
        is_guideline = any(it.low for it in amounts) and any(
            "guideline" in self._wording.marks_of(word) for word in words
        )
        for amount in amounts:
            if amount.at in claimed or not amount.unit or amount.use == "aside":
                continue
            place = amount.range, amount.at, amount.at + 1
            is_size = amount.use not in ("bound", "due") and not (is_guideline and amount.low)
            if amount.unit in LENGTHS and is_size:
                key = PRIOR_SIZE if amount.use == "earlier" else SIZE
                if self._is_reckoned(key):
                    millimetres = tuple([convert(it, amount.unit, "mm") or 0 for it in amount.numbers])
                    stated.append(Stated(key, millimetres, *place, amount.use))
            elif amount.unit in TIMES and INTERVAL in self._asked and self._is_reckoned(INTERVAL):
                # A follow-up falls due at the start of a range.
                months = convert(amount.low or amount.numbers[0], amount.unit, "months") or 0
                stated.append(Stated(INTERVAL, (months,), *place))
            if (is_size or amount.unit not in LENGTHS) and amount.use != "earlier":
                values = [(key, self._value(amount, key)) for key in self._unnamed]
                stated += [Stated(key, value, *place, amount.use) for key, value in values if value]
        return stated

    def _beside(
        self, words: list[str], amounts: list[Amount], key: str, named: tuple[int, ...], limit: int
    ) -> list[tuple[Amount, tuple[float, ...]]]:
        """The amounts that a term names: those after it or, failing that, the one just before."""
        is_label = key in self._numbers
        reach = _NUMBER_LABEL_REACH if is_label else _TERM_REACH
        after, before = [], []
        last = named[-1]
        for amount in amounts:
            if not (value := self._value(amount, key)):
                continue
            is_near = amount.at - last <= (reach if amount.unit or not self._quantities[key].unit else 3)
            if named[0] < amount.at < limit and is_near and ";" not in words[last : amount.at]:
                # A term that names a distance claims it, but a normal value stays one.
                if amount.use != "aside" or (not is_label and not after):
                    after.append((amount, value))
                    last = amount.at
            elif 0 < named[0] - amount.at <= 3 and (amount.unit or amount.at == named[0] - 1):
                between = words[amount.at + 1 : named[0]]
                if all(
                    word.isalpha() and not self._wording.marks_of(word) & {"and", "with"} for word in between
                ):
                    before = [(amount, value)]
        if is_label:
            return before + after if before and all(it.use for it, _ in after) else after or before
        is_adjacent = before and before[0][0].at == named[0] - 1
        current = [each for each in after if each[0].use != "earlier"]
        return before if is_adjacent else current[:1] or before

    def _value(self, amount: Amount, key: str) -> tuple[float, ...] | None:
        """One number: the middle of a range, or the largest axis."""
        quantity = self._quantities[key]
        number = max(amount.numbers) if amount.low is None else (amount.low + amount.numbers[0]) / 2
        return _converted((number,), amount.unit or quantity.unit, quantity)

    def _offers(self, amount: Amount) -> Iterator[tuple[str, tuple[float, ...], Range]]:
        for key in RECKONED_IN if amount.unit else ():
            if key in self._asked and key not in self._quantities and self._types[key].is_number:
                numbers = (amount.low,) if amount.low and key == INTERVAL else amount.numbers
                if value := _converted(numbers, amount.unit, self._types[key]):
                    yield key, value, amount.range
        for key, quantity in self._quantities.items():
            if (amount.unit or not quantity.unit or key in self._numbers) and (
                value := self._value(amount, key)
            ):
                yield key, value, amount.range


def word_ranges(sentence: str) -> list[Range]:
    """The range of each word, between empty ones for the sentence's start and end."""
    return [(0, 0), *[token.span() for token in TOKEN.finditer(sentence)], (len(sentence), len(sentence))]


def _converted(numbers: tuple[float, ...], unit: str, quantity: Quantity) -> tuple[float, ...] | None:
    if bool(unit) != bool(quantity.unit):
        return None
    converted = []
    for number in numbers:
        if (value := convert(number, unit, quantity.unit)) is None:
            return None
        converted.append(value)
    return None if quantity.fault(max(converted)) else tuple(converted)
