from collections.abc import Collection
from typing import Self

from pydantic import model_validator

from mlcore.scheme.fields import check_options
from mlcore.scheme.labels import PRESENT, Label, Propagated


class ChoiceLabel(Label):
    """One of several options, or none. Under a parent, it has a value only where that is present."""

    NAME = "choice"
    DESCRIPTION = "one of your options"
    FIELDS = ("options", "fallback", "ordered")
    HAS_PRESENCE = False

    @model_validator(mode="after")
    def _check_options(self) -> Self:
        check_options(self.options, "a choice")
        if self.fallback and self.parent is None:
            raise ValueError("only a choice with a parent has a 'fallback'; remove it")
        return self

    def _remedy_for(self, foreign_field: str) -> str:
        return "put them under its 'options'" if foreign_field == "terms" else "move it to its parent"

    @property
    def states(self) -> tuple[str, ...]:
        return tuple(self.options)

    def propagated(self, stated: str | None, from_children: str | None) -> Propagated:
        return Propagated(stated, PRESENT)

    def sum_up(self, states: Collection[str]) -> str | None:
        given = [option for option in self.states if option in states]
        return "; ".join(given[-1:] if self.ordered else given)
