from collections.abc import Collection
from typing import Self

from pydantic import model_validator

from mlcore.scheme.fields import check_options
from mlcore.scheme.labels import PRESENT, Button, Label, Propagated


class ChoiceLabel(Label):
    """One of several options, or none. Under a parent, it has a value only where that is present."""

    NAME = "choice"
    DESCRIPTION = "one of your options"
    FIELDS = ("options", "fallback", "ordered", "terms")
    HAS_PRESENCE = False

    @model_validator(mode="after")
    def _check_options(self) -> Self:
        check_options(self.options, "a choice")
        if self.fallback and self.parent is None:
            raise ValueError("only a choice with a parent has a 'fallback'; remove it")
        if self.terms and not self.ordered:
            raise ValueError(
                "a choice has 'terms' only if it is ordered, to name its scale; put them under its 'options'"
            )
        return self

    def _remedy_for(self, foreign_field: str) -> str:
        return "move it to its parent"

    @property
    def states(self) -> tuple[str, ...]:
        return tuple(self.options)

    @property
    def buttons(self) -> list[Button]:
        """On a numbered scale each digit sets the category of that number, wherever it is listed."""
        if not (self.ordered and all(option[0].isdecimal() for option in self.options)):
            return super().buttons
        digits = {str(digit): digit for digit in range(10)}
        named = [Button(option, option, digits.get(option)) for option in self.options]
        return [*named, Button("", "No answer", None if "0" in self.options else 0)]

    def propagated(self, stated: str | None, from_children: str | None) -> Propagated:
        return Propagated(stated, PRESENT)

    def sum_up(self, states: Collection[str]) -> str | None:
        given = [option for option in self.states if option in states]
        return "; ".join(given[-1:] if self.ordered else given)
