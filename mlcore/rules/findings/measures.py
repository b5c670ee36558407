"""Which detail, or number label, each amount of a sentence is a value of. Positions count tokens."""

from collections.abc import Iterator, Mapping

from mlcore.rules.findings.amounts import LENGTHS, TIMES, Amount
from mlcore.rules.findings.stated import NAMED, Offer, Stated
from mlcore.rules.findings.wording import Wording
from mlcore.rules.terms import Match
from mlcore.scheme import INTERVAL, PRIOR_SIZE, SIZE, Detail, Quantity, Scheme, convert

# Whatever units a scheme asks for, the rules reckon in these.
_RECKONED_IN = {SIZE: "mm", PRIOR_SIZE: "mm", INTERVAL: "months"}
# How many words may part a term from its number: a label's, a detail's, and one that is less sure.
_LABEL_REACH, _DETAIL_REACH, _SHORT_REACH = 12, 6, 3
_PARTING = frozenset(["and", "with", "turn"])
_SLIGHT = frozenset(["plain", "earlier"])

Numbers = tuple[float, ...]


class Measures:
    def __init__(self, scheme: Scheme, asked: Mapping[str, Detail], wording: Wording) -> None:
        self._wording = wording
        self._types = scheme.detail_types
        # This also loads the units, so that the first report does not wait for it.
        convert(1, "cm", "mm")
        self._reckoned = {
            key: unit
            for key, unit in _RECKONED_IN.items()
            if convert(1, unit, self._types[key].unit) is not None
        }
        self._asked = asked
        self._labels = {key: label for key, label in scheme.numbers.items() if isinstance(label, Quantity)}
        own = {
            key: it for key, it in asked.items() if it.is_number and key not in self._reckoned
        } | self._labels
        self.quantities: dict[str, Quantity] = dict(own)
        self._unnamed = [key for key, it in own.items() if not it.terms]

    def stated(self, words: list[str], amounts: list[Amount], matches: list[Match]) -> list[Stated]:
        terms = [
            (it.label, named) for it, named in matches if it.kind == "term" and it.label in self.quantities
        ]
        stated: list[Stated] = []
        for number, (key, named) in enumerate(terms):
            # What follows another number's term is that number's.
            limit = next((at[0] for other, at in terms[number + 1 :] if other != key), len(words))
            stated += self._beside(words, [it for it in amounts if it.at < limit], key, named)
        claimed = {it.start for it in stated if it.use == NAMED}
        is_guideline = any(it.low for it in amounts) and any(
            "guideline" in self._wording.marks_of(it) for it in words
        )
        for amount in amounts:
            # Neither "under 6 mm" nor a guideline's "6-8 mm" is a size.
            is_limit = amount.use in ("bound", "due") or (is_guideline and amount.low)
            if (
                amount.unit
                and amount.use != "aside"
                and amount.at not in claimed
                and not (is_limit and amount.unit in LENGTHS)
            ):
                stated += self._by_unit(amount)
        return stated

    def offers(self, amount: Amount) -> Iterator[Offer]:
        for key in filter(self._asked.__contains__, self._reckoned if amount.unit else ()):
            numbers = (amount.low,) if amount.low and key == INTERVAL else amount.numbers
            if value := _converted(numbers, amount.unit, self._types[key]):
                yield key, value, amount.range
        for key, quantity in self.quantities.items():
            if (amount.unit or not quantity.unit or key in self._labels) and (
                value := self._value(amount, key)
            ):
                yield key, value, amount.range

    def in_own_unit(self, key: str, numbers: Numbers) -> Numbers | None:
        """A detail's stated numbers as the scheme stores them. None if it cannot have them."""
        detail = self._types[key]
        return _converted(numbers, self._reckoned.get(key, detail.unit), detail)

    def _by_unit(self, amount: Amount) -> Iterator[Stated]:
        key, numbers = PRIOR_SIZE if amount.use == "earlier" else SIZE, amount.numbers
        if amount.unit in TIMES:
            # A follow-up falls due at the start of a range.
            key, numbers = INTERVAL, (amount.low or numbers[0],)
        if key in self._reckoned and amount.unit in (*LENGTHS, *TIMES):
            yield _stated(
                key, tuple([convert(it, amount.unit, self._reckoned[key]) or 0 for it in numbers]), amount
            )
        for key in self._unnamed if amount.use != "earlier" else ():
            if value := self._value(amount, key):
                yield _stated(key, value, amount)

    def _beside(
        self, words: list[str], amounts: list[Amount], key: str, named: tuple[int, ...]
    ) -> list[Stated]:
        """The values that a term names. A detail has one; a label's may be several, earlier ones included."""
        is_label = key in self._labels
        before: list[Stated] = []
        after: list[Stated] = []
        for amount in amounts:
            # A detail's term may name a distance: "3 cm from the nipple".
            is_aside = amount.use == "aside" and (is_label or not amount.unit)
            if is_aside or not (value := self._value(amount, key)):
                continue
            if amount.at < named[0]:
                between = words[amount.at + 1 : named[0]]
                if len(between) < (_SHORT_REACH if amount.unit else 1) and not self._are_parted(between, ","):
                    before = [_stated(key, value, amount)]
            elif self._follows(words, after[-1].start if after else named[-1], amount, key):
                after.append(_stated(key, value, amount))
        is_adjacent = bool(before) and before[0].end == named[0]
        if is_label:
            return before + after if is_adjacent or all(it.use for it in after) else after
        current = before if is_adjacent else [it for it in after if it.use != "earlier"] or before
        return [it._replace(use=NAMED) for it in current[:1]]

    def _follows(self, words: list[str], term: int, amount: Amount, key: str) -> bool:
        between = words[term + 1 : amount.at]
        reach = _LABEL_REACH if key in self._labels else _DETAIL_REACH
        if (
            len(between) >= (reach if amount.unit or not self.quantities[key].unit else _SHORT_REACH)
            or ";" in between
        ):
            return False
        # "The aorta is dilated and measures 4 cm", unlike "is normal, with a 12 mm node".
        following = words[amount.at + 1]
        is_slight = self._wording.marks_of(following) & _SLIGHT or self._wording.language.is_connector(
            following
        )
        return not (self._are_parted(between) and following.isalpha() and not is_slight)

    def _are_parted(self, between: list[str], *others: str) -> bool:
        return any(not self._wording.marks_of(word).isdisjoint([*_PARTING, *others]) for word in between)

    def _value(self, amount: Amount, key: str) -> Numbers | None:
        """One number: the middle of a range, or the largest axis."""
        quantity = self.quantities[key]
        number = max(amount.numbers) if amount.low is None else (amount.low + amount.numbers[0]) / 2
        return _converted((number,), amount.unit or quantity.unit, quantity)


def _stated(key: str, value: Numbers, amount: Amount) -> Stated:
    return Stated(key, value, amount.range, amount.at, amount.at + 1, amount.use)


def _converted(numbers: Numbers, unit: str, quantity: Quantity) -> Numbers | None:
    if bool(unit) != bool(quantity.unit):
        return None
    converted = []
    for number in numbers:
        if (value := convert(number, unit, quantity.unit)) is None:
            return None
        converted.append(value)
    return None if quantity.fault(max(converted)) else tuple(converted)
