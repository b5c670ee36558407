from collections.abc import Collection

from mlcore.errors import Refusal
from mlcore.scheme.labels import PRESENT, Button, Label, Propagated
from mlcore.scheme.quantities import Quantity, number_text, rounded


class NumberLabel(Quantity, Label):
    """One number a report, or none. In `labels` it is text, in its one spelling and without its unit."""

    NAME = "number"
    DESCRIPTION = "one value, in your unit"
    FIELDS = ("terms", "unit", "minimum", "maximum")
    HAS_PRESENCE = False

    @property
    def states(self) -> tuple[str, ...]:
        return ()

    @property
    def buttons(self) -> list[Button]:
        return []

    def accepts(self, answer: str) -> bool:
        try:
            return self.read(answer) == answer
        except Refusal:
            return False

    def read(self, given: str) -> str:
        try:
            return number_text(self.number(given))
        except Refusal as refusal:
            raise Refusal(f"'{self.key}': {refusal}") from None

    def exported(self, answer: str) -> float:
        return rounded(float(answer))

    def shown(self, answer: str) -> str:
        return self.written(float(answer))

    def propagated(self, stated: str | None, from_children: str | None) -> Propagated:
        return Propagated(stated, PRESENT)

    def sum_up(self, states: Collection[str]) -> str | None:
        return max(states, key=float, default=None)
