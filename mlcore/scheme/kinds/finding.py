from collections.abc import Collection
from typing import ClassVar

from mlcore.scheme.labels import ABSENT, PRESENT, UNCERTAIN, UNMENTIONED, Button, Label, Propagated

# Also the order of the digits that set them.
_STRONGEST_FIRST = (PRESENT, UNCERTAIN, ABSENT, UNMENTIONED)


class FindingLabel(Label):
    """Something that a report affirms, denies, hedges or leaves out."""

    NAME = "finding"
    DESCRIPTION = "present, absent, uncertain or unmentioned"
    FIELDS: ClassVar[tuple[str, ...]] = ("terms", "denied_by", "sites", "other_sites", "details", "planned")
    HAS_PRESENCE = True
    TELLS_DENIAL_FROM_SILENCE = True

    @property
    def states(self) -> tuple[str, ...]:
        return PRESENT, ABSENT, UNCERTAIN, UNMENTIONED

    @property
    def default(self) -> str:
        return self.aliases.get(UNMENTIONED, UNMENTIONED)

    @property
    def positives(self) -> tuple[str, ...]:
        return (PRESENT,)

    @property
    def assertions(self) -> tuple[str, ...]:
        return PRESENT, UNCERTAIN

    @property
    def buttons(self) -> list[Button]:
        numbered = enumerate(_STRONGEST_FIRST, 1)
        return [Button(state, state.capitalize(), digit) for digit, state in numbered if state in self.states]

    def propagated(self, stated: str | None, from_children: str | None) -> Propagated:
        given = stated, from_children
        rising = PRESENT if PRESENT in given else UNCERTAIN if UNCERTAIN in given else None
        state = self.aliases.get(rising, rising) if rising else stated
        # Where `absent` also means "not mentioned", it denies nothing once it is overruled.
        denies = state == ABSENT or (stated == ABSENT and self.TELLS_DENIAL_FROM_SILENCE)
        return Propagated(state, PRESENT if state == PRESENT else rising, denies)

    def sum_up(self, states: Collection[str]) -> str | None:
        return next((state for state in _STRONGEST_FIRST if state in states), None)
