"""Small pieces of a draft's wording."""

from annotator.selectors.paper.study import Part

GAP = "**[Author:"


def gap(wanted: str) -> str:
    """What only the author knows."""
    return f"{GAP} {wanted}]**"


def period(part: Part) -> str:
    return f"{part.first} to {part.last}" if part.first else "not given"


def sentences(*parts: object) -> str:
    """A paragraph of those that apply."""
    return " ".join(str(it) for it in parts if it)
