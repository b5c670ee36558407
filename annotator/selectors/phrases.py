"""Counts and lists, as a sentence holds them."""

from collections.abc import Sequence

from django.template.defaultfilters import pluralize

_MOST_NAMED = 3


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{pluralize(count)}"


def first_few(parts: Sequence[str]) -> str:
    more = len(parts) - _MOST_NAMED
    return "; ".join(parts[:_MOST_NAMED]) + (f"; and {more:,} more" if more > 0 else "")
