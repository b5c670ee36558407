"""What a trial of a scheme change tells of one label, or of one type of entity or relation."""

from collections import Counter
from dataclasses import dataclass, field

MOST_EXAMPLES = 8


@dataclass
class Effect:
    """Each pair is before, then after."""

    # Reports of the sample in which the rules' answer changes.
    changed: int = 0
    # Against training gold: true positives (hit), false ones (extra) and false negatives (missed).
    scores: list[Counter[str]] = field(default_factory=lambda: [Counter(), Counter()])
    assessed: int = 0
    mended: int = 0
    spoilt: int = 0
    # What comes and goes. They point into reports, so that a job's row holds no patient's text.
    gained: list[dict[str, object]] = field(default_factory=list)
    lost: list[dict[str, object]] = field(default_factory=list)
