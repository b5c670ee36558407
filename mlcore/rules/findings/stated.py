"""A value as a sentence states it. Positions count tokens."""

from typing import NamedTuple

from mlcore.text import Range

# The use of a number that one of a detail's own terms names.
NAMED = "named"


class Stated(NamedTuple):
    key: str
    value: str | tuple[float, ...]
    range: Range
    start: int
    end: int
    # What a number is used for, as the lexicon's `amounts` say.
    use: str = ""


# A key, a value in the scheme's own unit, and its words.
Offer = tuple[str, str | tuple[float, ...], Range]


class Scan(NamedTuple):
    # With one word for each number or date.
    words: list[str]
    ranges: list[Range]
    # What may go to a finding, and the values of number labels, in order.
    stated: list[Stated]
    # Each number once for each key that it could be a value of, whatever the rules take it for.
    measured: list[Offer]
