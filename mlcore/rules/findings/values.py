"""Every value that one sentence states, before any is given to a finding. Positions count tokens."""

import re
from collections.abc import Iterator

from mlcore.rules.findings.amounts import AmountReader
from mlcore.rules.findings.measures import Measures
from mlcore.rules.findings.stated import Offer, Scan, Stated
from mlcore.rules.findings.wording import wording
from mlcore.rules.matcher import Matcher
from mlcore.rules.terms import Match, Meaning, longest_matches, without_exceptions
from mlcore.scheme import BUILT_IN_DETAILS, CHANGE, INTERVAL, Detail, Label, Scheme, literal_term
from mlcore.text import TOKEN, Range
from mlcore.text.patterns import END, START

# These shape the rows even where a scheme has no such option.
_TELLING = ("both", "resolved")
_DENIAL_REACH = 6
# The use of an interval that one word gives: "annual".
_PERIOD = "period"

# A phrase of the lexicon: its start, its end and its roles.
_Phrase = tuple[int, int, frozenset[str]]


class ValueReader:
    def __init__(self, scheme: Scheme) -> None:
        self._wording = wording(scheme.language)
        self._types = scheme.detail_types
        self._asked = {key: self._types[key] for label in scheme.detailed.values() for key in label.details}
        self.measures = Measures(scheme, self._asked, self._wording)
        self._amounts = AmountReader(self._wording, [it.unit for it in self.measures.quantities.values()])
        terms = list(self._terms(scheme))
        self._own = Matcher(terms, self._wording.language, inflect=True) if terms else None
        # A built-in option keeps the language's wording unless the scheme drops it or words it otherwise.
        self._worded = {
            f"{key} {option}": (key, option)
            for key, detail in BUILT_IN_DETAILS.items()
            for option in detail.options
            if self._types[key].options.get(option, () if option in _TELLING else None) == ()
        }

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
        ranges = ranges or _word_ranges(sentence)
        own = longest_matches(without_exceptions(own), labels_compete=False) if len(own) > 1 else own
        stated = self._options(words, ranges, phrases, own)
        measured = []
        if amounts:
            stated = sorted(stated + self.measures.stated(words, amounts, own), key=lambda it: it.start)
            measured = [offer for amount in amounts for offer in self.measures.offers(amount)]
        return Scan(words, ranges, stated, measured) if stated or measured else None

    def offered(self, scan: Scan) -> list[Offer]:
        """What the sentence states for the details and numbers that the scheme asks for."""
        worded = [
            (it.key, it.value, it.range)
            for it in scan.stated
            if it.key in self._asked and it.value in self._asked[it.key].options
        ]
        periods = [
            (it.key, months, it.range)
            for it in scan.stated
            if it.use == _PERIOD and it.key in self._asked and isinstance(it.value, tuple)
            if (months := self.measures.in_own_unit(it.key, it.value))
        ]
        return sorted(worded + periods + scan.measured, key=lambda offer: offer[2])

    def _terms(self, scheme: Scheme) -> Iterator[tuple[str, Meaning]]:
        entries: list[tuple[str, Detail | Label]] = [*self._asked.items(), *scheme.numbers.items()]
        for key, entry in entries:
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
        phrases: list[_Phrase],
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
                place = (ranges[start][0], ranges[end - 1][1]), start, end
                is_period = key == INTERVAL and self._types[key].is_number
                stated.append(
                    Stated(key, (float(option),), *place, _PERIOD)
                    if is_period
                    else Stated(key, option, *place)
                )
        return stated

    def _denial(self, words: list[str], start: int, denials: dict[int, bool]) -> int:
        """The position of the word that denies the value at `start`, or 0."""
        for position in range(start, max(start - _DENIAL_REACH, 0), -1):
            if position in denials:
                return position - 1 if denials[position] or position == start else 0
            if not self._wording.is_filler(words[position - 1]):
                break
        return 0

    def _are_alternatives(self, between: list[str]) -> bool:
        """Whether a denial goes on across these words, as in "no calcification or cavitation"."""
        return "or" in self._wording.marks_of(between[0]) and all(map(self._wording.is_filler, between[1:]))


def blank_scan(sentence: str) -> Scan:
    """That of a sentence which states nothing."""
    return Scan([START, *TOKEN.findall(sentence), END], _word_ranges(sentence), [], [])


def _word_ranges(sentence: str) -> list[Range]:
    """Between empty ones for the sentence's start and end."""
    return [(0, 0), *map(re.Match.span, TOKEN.finditer(sentence)), (len(sentence), len(sentence))]
