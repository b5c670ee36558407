"""Bodies that several calls share."""

from dataclasses import fields
from typing import Any

from pydantic import BaseModel, ConfigDict, create_model, model_validator

from annotator.storage import storable


class Body(BaseModel):
    # A misspelt field would otherwise be dropped, and its default taken in silence.
    model_config = ConfigDict(extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _holds_only_text(cls, given: Any) -> Any:
        storable.check(given)
        return given


def body_like(options: Any, *, without: tuple[str, ...] = ()) -> Any:
    """A body with the fields and defaults of a dataclass."""
    kept: dict[str, Any] = {
        it.name: (it.type, it.default) for it in fields(options) if it.name not in without
    }
    return create_model(options.__name__, __base__=Body, **kept)
