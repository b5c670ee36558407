"""Details: what a report says of one finding, such as its side or its size."""

import re
from collections.abc import Mapping
from typing import Self

from pydantic import Field, model_validator

from mlcore.errors import Refusal
from mlcore.scheme.fields import Keyed, Options, check_options, spelling
from mlcore.scheme.quantities import Quantity, number_text

SIDE, ZONE, DEGREE, CHANGE = "side", "zone", "degree", "change"
SIZE, PRIOR_SIZE, INTERVAL = "size", "prior_size", "interval"
# Not a detail that a scheme lists: `size` brings it.
AXES = "axes"
MOST_AXES = 3
_BETWEEN_AXES = re.compile(r"\s*(?:[x×*;]|\bby\b)\s*(?=[-+−.,\d])", re.IGNORECASE)
_LAST_UNIT = re.compile(r"[^\d\s.,].*$|$")

# An option, a number in the detail's unit, or the axes of a size.
Value = str | float | tuple[float, ...]


class Detail(Quantity, Keyed):
    """Something that a finding has: one of some options, or a number."""

    options: Options = Field(default={}, description="Two or more, each with or without terms.")

    @model_validator(mode="after")
    def _check_kind(self) -> Self:
        if self.key.casefold() == AXES:
            raise ValueError(f"'{AXES}' comes with '{SIZE}'; choose another key")
        if self.options:
            check_options(self.options, "a detail")
            if self.unit or self.minimum is not None or self.maximum is not None:
                raise ValueError("a detail has 'options' or is a number with a 'unit', not both; remove one")
            if self.terms:
                raise ValueError("only a number has 'terms' of its own; put them under its 'options'")
        elif not (self.unit or self.terms):
            raise ValueError("give it 'options', or a 'unit' (or 'terms' for a number that has no unit)")
        return self

    @property
    def is_number(self) -> bool:
        return not self.options

    def read(self, given: object) -> dict[str, Value]:
        """A typed or imported value, as a finding's details. A size such as "9 x 6" brings its axes."""
        if self.options:
            return {self.key: self._option(str(given))}
        if self.key == SIZE and isinstance(given, str | list | tuple):
            axes = self._axes(given)
            return {SIZE: max(axes), AXES: axes}
        return {self.key: max(self._axes(given)) if self.key == PRIOR_SIZE else self.number(given)}

    def _option(self, given: str) -> str:
        if (option := spelling(given, self.options)) in self.options:
            return option
        spoken = {re.sub("[_-]", " ", option): option for option in self.options}
        if (words := spelling(re.sub("[_-]", " ", given), spoken)) in spoken:
            return spoken[words]
        raise Refusal(f"“{given[:40]}” is not an option. Use one of: {', '.join(self.options)}.")

    def _axes(self, given: object) -> tuple[float, ...]:
        parts = _BETWEEN_AXES.split(given.strip()) if isinstance(given, str) else given
        if not isinstance(parts, list | tuple):
            return (self.number(parts),)
        if not 0 < len(parts) <= MOST_AXES:
            raise Refusal(f"A size has 1 to {MOST_AXES} axes. Give one such as 9 x 6.")
        last = _LAST_UNIT.search(str(parts[-1]).lstrip("+-−"))
        unit = last[0] if last and isinstance(parts[-1], str) else ""
        return tuple(self.number(part, unit) for part in parts)

    def shown(self, details: Mapping[str, Value]) -> str:
        """Its value among a finding's details, for people. `read` takes it back. Empty if there is none."""
        value = details.get(self.key)
        if value is None or isinstance(value, str):
            return (value or "").replace("_", " ")
        axes = details.get(AXES, value) if self.key == SIZE else value
        *first, last = axes if isinstance(axes, tuple) else (float(axes),)
        return " × ".join([*map(number_text, first), self.written(last)])


def _built_in(key: str, definition: str, options: str = "", unit: str = "") -> Detail:
    return Detail.model_validate(
        {"key": key, "definition": definition, "options": options.split(), "unit": unit}
    )


# Their wording belongs to each language, and lies with its other cues.
BUILT_IN_DETAILS = {
    detail.key: detail
    for detail in (
        _built_in(SIDE, "The patient's side.", "left right both"),
        _built_in(ZONE, "The lobe or level.", "upper middle lower lingula base apex"),
        _built_in(
            DEGREE, "Its extent, in the report's words.", "borderline mild small moderate large severe"
        ),
        _built_in(SIZE, "Its largest dimension now.", unit="mm"),
        _built_in(PRIOR_SIZE, "Its largest dimension on the earlier study.", unit="mm"),
        _built_in(CHANGE, "Since the earlier study.", "new larger smaller stable resolved"),
        _built_in(INTERVAL, "The time until it is due.", unit="months"),
    )
}
