"""Types of entity, and the types of relation that join them."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from mlcore.scheme.fields import Keyed


class SpanType(Keyed):
    """A type of entity, which is marked on a report's words."""

    codes: str = Field(default="", description="The path of its terminology, from the scheme's file.")
    finds: Literal["measurements", "units", "negations", "hedges"] | None = Field(
        default=None, description="Also suggests `measurements`, `units`, `negations` or `hedges`."
    )


def _listed(keys: Any) -> Any:
    if not keys:
        raise ValueError("it is empty; name at least one span type")
    return [keys] if isinstance(keys, str) else keys


_SpanKeys = Annotated[tuple[str, ...], BeforeValidator(_listed)]


class RelationType(Keyed):
    """A type of link from one entity to another."""

    sources: _SpanKeys = Field(alias="from", description="The types of entity at which it may start.")
    targets: _SpanKeys = Field(alias="to", description="Those at which it may end.")

    def joins(self, source_type: str, target_type: str) -> bool:
        return source_type in self.sources and target_type in self.targets
