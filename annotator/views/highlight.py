"""Cuts a report into stretches, so that a template can mark words and still escape the text."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from mlcore.rules import Mention

BEFORE, AFTER = 70, 130


@dataclass(frozen=True)
class Segment:
    text: str
    # Space-separated keys of the labels that it is evidence for, or whose cue it is.
    labels: str = ""
    state: str = ""
    is_cue: bool = False


def segments(text: str, mentions: Iterable[Mention]) -> list[Segment]:
    """Render the result with parts/report_text.html."""
    opening: dict[int, list[tuple[int, bool, Mention]]] = defaultdict(list)
    cuts = {0, len(text)}
    for mention in mentions:
        for is_cue, stretch in enumerate([mention.range, mention.cue]):
            if stretch:
                opening[stretch[0]].append((stretch[1], bool(is_cue), mention))
                cuts.update(stretch)
    result = []
    active: list[tuple[int, bool, Mention]] = []
    for start, end in pairwise(sorted(cuts)):
        active = [mark for mark in active + opening[start] if mark[0] > start]
        if active:
            _, is_cue, first = min(active, key=lambda mark: mark[1])
            labels = " ".join(dict.fromkeys(mention.label for _, _, mention in active))
            result.append(Segment(text[start:end], labels, first.state, is_cue))
        else:
            result.append(Segment(text[start:end]))
    return result


class Excerpt(NamedTuple):
    before: str
    marked: str
    after: str


def excerpt(text: str, marked: Sequence[int], within: Sequence[int] | None = None) -> Excerpt:
    (start, end), (first, last) = marked, within or (0, len(text))
    before, after = text[first:start], text[end:last]
    if len(before) > BEFORE:
        before = "… " + before[-BEFORE:].partition(" ")[2]
    if len(after) > AFTER:
        after = after[:AFTER].rsplit(" ", 1)[0] + " …"
    return Excerpt(before, text[start:end], after)
