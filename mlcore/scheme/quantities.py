"""Numbers with units, as people type them and as reports write them."""

import math
import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any, Self

from pydantic import Field, model_validator

from mlcore.errors import Refusal
from mlcore.scheme.fields import Strict

if TYPE_CHECKING:
    from pint import Unit, UnitRegistry

LONGEST_UNIT = 20
MONTHS = "months"
_LARGEST = 1e12
_DECIMALS = 4
_TYPED = re.compile(r"([-+−]?(?:\d{1,13}(?:[.,]\d{0,20})?|[.,]\d{1,20}))\s*([^\d\s.,+−-].{0,30})?")
_THOUSANDS_OR_DECIMALS = re.compile(r"[-+−]?[1-9]\d{0,2},\d{3}")
# Pint evaluates what it is given, so it gets nothing but names and small powers.
_PLAIN_UNIT = re.compile(r"(?:[^\W\d_]+|%)[23]?(?:/[^\W\d_]+[23]?){0,2}")


class Quantity(Strict):
    """What a number label and a detail share: a unit, and the values that can be."""

    unit: str = Field(
        default="", max_length=LONGEST_UNIT, description="Numbers are stored in it, and converted to it."
    )
    minimum: float | None = Field(
        default=None,
        allow_inf_nan=False,
        description="Lower values are refused. Sizes start at 0.",
    )
    maximum: float | None = Field(default=None, allow_inf_nan=False, description="Higher values are refused.")

    @model_validator(mode="after")
    def _check_limits(self) -> Self:
        if self.minimum is not None and self.maximum is not None and self.minimum >= self.maximum:
            raise ValueError("its 'minimum' is not below its 'maximum'; swap them, or remove one")
        return self

    def number(self, given: object, unit: str = "") -> float:
        """A number, or text such as "1,2 cm", in this unit. `unit` is that of a number which names none."""
        value, unit = _split(given, unit)
        if (converted := convert(value, unit or self.unit, self.unit)) is None:
            remedy = f"Give the number in {self.unit}" if self.unit else "Give the number alone"
            raise Refusal(f"“{unit}” is not a unit that fits here. {remedy}.")
        if fault := self.fault(converted):
            raise Refusal(f"{self.written(converted)} {fault}. Correct the number.")
        return converted

    def fault(self, value: float) -> str | None:
        """Why no report can have this value, if so."""
        if self.minimum is not None and value < self.minimum:
            return f"is below the lowest value, {self.written(self.minimum)}"
        if self.maximum is not None and value > self.maximum:
            return f"is above the highest value, {self.written(self.maximum)}"
        if value < 0 and self.minimum is None and _is_extent(self.unit):
            return "is negative"
        return "is too large" if abs(value) >= _LARGEST else None

    def written(self, value: float) -> str:
        """With its unit, for people."""
        if self.unit == MONTHS:
            return _period(value)
        return f"{number_text(value)}{'' if self.unit in ('', '%') else ' '}{self.unit}"


def _period(months: float) -> str:
    """What came as weeks or days is worded so again: 1.84 months are 8 weeks."""
    count, unit = months, MONTHS
    for other in ("days", "weeks") if months % 0.5 else ():
        whole = round(convert(months, MONTHS, other) or 0)
        if convert(whole, other, MONTHS) == months:
            count, unit = whole, other
    return f"{number_text(count)} {unit.removesuffix('s') if count == 1 else unit}"


def rounded(value: float) -> float:
    """A whole number becomes an int, so that JSON has 9 and not 9.0."""
    value = round(value, _DECIMALS)
    return int(value) if value == int(value) else value


def number_text(value: float) -> str:
    """The one spelling of a number."""
    return f"{rounded(value):.{_DECIMALS}f}".rstrip("0").rstrip(".")


def convert(value: float, unit: str, to: str) -> float | None:
    """None if the units do not convert. One that pint lacks, such as HU, converts only to itself."""
    if unit.casefold() == to.casefold():
        return rounded(value)
    if (factor := _factor(unit, to)) is None:
        return None
    # A hundredth of a month still tells the day.
    return rounded(round(value * factor, 2) if to == MONTHS else value * factor)


def _split(given: object, unit: str) -> tuple[float, str]:
    if isinstance(given, int | float) and not isinstance(given, bool):
        if abs(given) < _LARGEST and math.isfinite(given):
            return given, unit
    elif isinstance(given, str) and (typed := _TYPED.fullmatch(given.strip())):
        if _THOUSANDS_OR_DECIMALS.fullmatch(typed[1]):
            raise Refusal(f"The comma in {typed[1]} may mark thousands or decimals. Use a point, or nothing.")
        return float(typed[1].replace(",", ".").replace("−", "-")), typed[2] or unit
    raise Refusal(f"“{str(given)[:40]}” is not a number. Give one such as 12 or 1.5.")


@lru_cache(maxsize=1000)
def _factor(unit: str, to: str) -> float | None:
    source, target = _known(unit), _known(to)
    if source is None or target is None or source.dimensionality != target.dimensionality:
        return None
    # Temperatures differ by more than a factor.
    return float((1 * source).m_as(target)) if "[temperature]" not in source.dimensionality else None


def _is_extent(unit: str) -> bool:
    """Whether it measures length, area, volume or time."""
    known = _parsed(unit.lower())
    return known is not None and set(known.dimensionality) in ({"[length]"}, {"[time]"})


def _known(unit: str) -> "Unit | None":
    # "MM" in a report is never megamolar, and "HU" is not pint's "hu".
    return _parsed(unit.lower() if _is_extent(unit) else unit)


@lru_cache(maxsize=1000)
def _parsed(unit: str) -> "Unit | None":
    name = unit.translate(str.maketrans("²³", "23", " "))
    if not _PLAIN_UNIT.fullmatch(name):
        return None
    try:
        return _units().parse_units(re.sub(r"\d", r"**\g<0>", name))
    except (AttributeError, ValueError):
        return None


@cache
def _units() -> "UnitRegistry[Any]":
    """Loaded on first use, which takes half a second."""
    from pint import UnitRegistry

    return UnitRegistry()
