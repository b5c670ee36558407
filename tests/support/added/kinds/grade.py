"""A kind of label that Goldread does not ship, as a deployment would add it to mlcore/scheme/kinds/."""

from pydantic import Field

from mlcore.scheme.labels import PRESENT, Button, Label, Propagated


class Grade(Label):
    NAME = "ordered_grade"
    DESCRIPTION = "a step on a scale"
    FIELDS = ("steps",)
    HAS_PRESENCE = False

    steps: int = Field(default=4, ge=2, le=9, description="How many steps the scale has.")

    @property
    def states(self):
        return tuple(f"g{step}" for step in range(1, self.steps + 1))

    @property
    def positives(self):
        return self.states[1:]

    @property
    def buttons(self):
        steps = [Button(state, f"Grade {step}", step) for step, state in enumerate(self.states, 1)]
        return [*steps, Button("", "Ungraded", 0)]

    def propagated(self, stated, from_children):
        # The lowest step is too slight to call its parent present.
        return Propagated(stated, PRESENT if stated in self.positives else None)

    def sum_up(self, states):
        return next((state for state in reversed(self.states) if state in states), None)
