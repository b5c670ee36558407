from collections.abc import Mapping

from mlcore.scheme.kinds.finding import FindingLabel
from mlcore.scheme.labels import ABSENT, PRESENT, UNCERTAIN, UNMENTIONED


class FlagLabel(FindingLabel):
    """A yes or a no. Silence is a no, and a hedge is what `uncertain_as` says."""

    NAME = "flag"
    DESCRIPTION = "present or absent"
    FIELDS = (*FindingLabel.FIELDS, "uncertain_as")
    TELLS_DENIAL_FROM_SILENCE = False

    @property
    def states(self) -> tuple[str, ...]:
        return PRESENT, ABSENT

    @property
    def aliases(self) -> Mapping[str, str]:
        return {UNCERTAIN: self.uncertain_as, UNMENTIONED: ABSENT}
