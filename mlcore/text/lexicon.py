"""How a language words the details of findings. All of it comes from one file in `data/details/`."""

import re
from functools import cache
from typing import Literal

import yaml
from pydantic import BaseModel, ConfigDict

from mlcore.text.languages import DATA_FOLDER

# The words that stand for a number with its unit, and for a date.
AMOUNT, DATE = "0amount", "0date"

# data/README.md says what each does. Of two equally long phrases about a number, the first here wins.
Use = Literal["due", "kept", "aside", "bound", "earlier", "now", "mean", "axis", "past"]
Mark = Literal[
    "and", "or", "with", "turn", "means", "at", "to", "ranging", "moving", "measures",
    "same", "article", "definite", "another", "member", "all", "respectively",
    "lesion", "part", "thing", "organ", "region", "site", "earlier", "guideline", "plain",
]  # fmt: skip


class Lexicon(BaseModel):
    """One language's words for sides, zones, degrees, change and measurements."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    format: Literal["1"]
    adjectives_follow: bool = False
    thousands: Literal[",", "."] = "."
    plurals: tuple[str, ...]
    singulars: tuple[str, ...]
    units: dict[str, tuple[str, ...]]
    times: tuple[str, ...]
    numbers: dict[str, float]
    periods: dict[float, tuple[str, ...]]
    sets: dict[str, str]
    values: dict[str, tuple[str, ...]]
    amounts: dict[Use, tuple[str, ...]]
    marks: dict[Mark, tuple[str, ...]]
    fillers: str

    def fill(self, pattern: str) -> str:
        """Replace each `<name>` by that set of words, as a group."""
        sets = self.sets | {"n": AMOUNT, "date": DATE}
        return re.sub(r"<(\w+)>", lambda name: f"({self.fill(sets[name[1]])})", pattern)


@cache
def lexicon(code: str) -> Lexicon:
    """The lexicon of the language with this code."""
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    return Lexicon.model_validate(yaml.load((DATA_FOLDER / "details" / f"{code}.yaml").read_bytes(), loader))
