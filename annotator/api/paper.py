"""The draft of a paper."""

from typing import Any

from django.http import HttpRequest
from ninja import Router, Schema

from annotator.api.base import ADMINS, member_of
from annotator.selectors.paper import draft

router = Router(tags=["Paper"])


class MethodsOut(Schema):
    markdown: str
    figures: dict[str, str]


@router.get("projects/{name}/methods", response=MethodsOut)
def get_methods(request: HttpRequest, name: str) -> dict[str, Any]:
    """The `markdown` of `goldread methods`, and its `figures` as SVG by name."""
    drafted = draft.of_project(member_of(request, ADMINS, name=name).project)
    return {"markdown": drafted.text, "figures": {it.name: it.svg for it in drafted.figures}}
