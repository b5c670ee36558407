"""Finds sizes with their units: "12 x 8 mm", "1,5 cm", "3-4 mm"."""

import re
from collections.abc import Iterable
from pathlib import Path

import yaml

from mlcore.text import Range
from mlcore.text.patterns import wordings

_WORDS = Path(__file__).with_name("units.yaml")
_NUMBER = r"(?:\d{1,6}+(?:[.,]\d{1,4}+){0,2}+|(?<![\w.])\.\d{1,4}+)"
# Keeps out the "5" of "L5", of "L4-5" and of "2.5".
_START = r"(?<!\w)(?<!\d[.,])(?<![^\W\d]\d[-–])(?<![^\W\d]\d\d[-–])"
# A report may be wrapped in the middle of a measurement, but a blank line ends it.
_SPACE = r"[^\S\n]{0,3}+\n?+[^\S\n]{0,3}+"
# The "x" of "12mmx8mm" is the only letter that may touch a unit.
_END = r"(?:(?![\w'’])|(?=[xX] ?\d))"


class Measurements:
    def __init__(self, language: str) -> None:
        words = yaml.load(_WORDS.read_bytes(), yaml.BaseLoader)
        own = words["languages"][language]
        times = _any_of(["x", "X", "×", "*", *own["times"]])
        to = _any_of(["-", "–", "±", "+/-", *own["to"]])
        per = f"(?:/{_any_of(words['per'])})?{_END}"
        unit = f"(?:-|{_SPACE}){_any_of([*words['symbols'], *own['units']])}{per}"
        amount = f"{_NUMBER}(?:{_SPACE}{to}{_SPACE}{_NUMBER})?"
        dimension = f"{amount}(?:{unit})?{_SPACE}{times}{_SPACE}"
        self._measurement = re.compile(f"(?=[\\d.]){_START}(?:{dimension}){{0,3}}{amount}{unit}")
        self._symbol = re.compile(rf"\d(?:-|{_SPACE})(?![%°º])({_any_of(words['symbols'])}{per})")

    def find(self, text: str) -> list[Range]:
        return [match.span() for match in self._measurement.finditer(text)]

    def units(self, text: str) -> list[Range]:
        """The abbreviated units of the measurements."""
        return [unit.span(1) for whole in self.find(text) for unit in self._symbol.finditer(text, *whole)]


def _any_of(patterns: Iterable[str]) -> str:
    """Longest first, and in any case but for single letters."""
    words = sorted(
        {word for pattern in patterns for word in wordings(pattern)}, key=lambda it: (-len(it), it)
    )
    options = [
        re.escape(word) if len(word) == 1 and word.isascii() else f"(?i:{re.escape(word)})" for word in words
    ]
    return f"(?:{'|'.join(options)})"
