"""Short pieces of a report, with some words marked."""

from collections.abc import Sequence
from typing import NamedTuple

BEFORE, AFTER = 70, 130


class Excerpt(NamedTuple):
    before: str
    marked: str
    after: str


def around(text: str, marked: Sequence[int], within: Sequence[int] | None = None) -> Excerpt:
    (start, end), (first, last) = marked, within or (0, len(text))
    before, after = text[first:start], text[end:last]
    if len(before) > BEFORE:
        before = "… " + before[-BEFORE:].partition(" ")[2]
    if len(after) > AFTER:
        after = after[:AFTER].rsplit(" ", 1)[0] + " …"
    return Excerpt(before, text[start:end], after)
