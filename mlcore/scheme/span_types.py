"""A type of entity, which is marked on a report's words."""

from typing import Literal

from pydantic import Field

from mlcore.scheme.fields import Keyed


class SpanType(Keyed):
    codes: str = Field(default="", description="The path of its terminology, from the scheme's file.")
    finds: Literal["measurements", "units", "negations", "hedges"] | None = Field(
        default=None, description="Also suggests `measurements`, `units`, `negations` or `hedges`."
    )
