"""A type of entity, which is marked on a report's words."""

from typing import Literal

from mlcore.scheme.fields import Keyed


class SpanType(Keyed):
    # The terminology that its entities take their codes from: the path of a CSV file.
    codes: str = ""
    # What the rules suggest for it besides its terms: sizes, their units alone, or the language's cues.
    finds: Literal["measurements", "units", "negations", "hedges"] | None = None
