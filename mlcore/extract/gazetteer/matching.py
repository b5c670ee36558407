"""Where known phrases stand in a text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache

from mlcore.terminology.phrasing import WORDS, Phrasing
from mlcore.text import WORDS_REMEMBERED, Range, Ranges

# Between the parts of a discontinuous phrase.
GAP = " … "
# The most words and pauses in a gap.
WIDEST_GAP = 8
_PAUSE, _STOP = ",", "."
# A line break ends a phrase unless the next line goes on in small letters.
_TOKENS = re.compile(rf"{WORDS.pattern}|[,:(]|[.;!?](?!\w)|\n(?![a-zß-ÿά-ώ])")


class PhraseTokens:
    """Splits a text into words and the marks that part phrases, each with its key."""

    def __init__(self, phrasing: Phrasing) -> None:
        self._phrasing = phrasing
        self._key = lru_cache(WORDS_REMEMBERED)(self._token_key)

    def read(self, text: str) -> tuple[list[str], list[Range]]:
        found = list(_TOKENS.finditer(text))
        return [self._key(token[0]) for token in found], [token.span() for token in found]

    def pattern(self, text: str, ranges: Ranges) -> str:
        """The key under which the words of a span are found again. Empty if a range holds no word."""
        parts = [
            " ".join(map(self._key, _TOKENS.findall(text[start:end]))).strip(f" {_PAUSE}{_STOP}")
            for start, end in ranges
        ]
        return GAP.join(parts) if all(parts) else ""

    def _token_key(self, token: str) -> str:
        if token[0].isalnum():
            return self._phrasing.word_key(token)
        return _PAUSE if token in ",:(" else _STOP


def without_stray_marks(text: str, ranges: Ranges) -> Ranges:
    """Each range from its first word to its last."""
    words = [list(WORDS.finditer(text, start, end)) for start, end in ranges]
    return tuple((part[0].start(), part[-1].end()) for part in words if part)


def lies_inside(inner: Ranges, outer: Ranges) -> bool:
    return inner != outer and all(
        any(first <= start and end <= last for first, last in outer) for start, end in inner
    )


class PhraseMatcher:
    def __init__(self, patterns: Iterable[str], tokens: PhraseTokens) -> None:
        self._tokens = tokens
        self._patterns = set(patterns)
        self._parts = {part for pattern in self._patterns for part in pattern.split(GAP)}
        self._unfinished = {part[: space.start()] for part in self._parts for space in re.finditer(" ", part)}
        self._before_gaps = {
            pattern[: gap.start()] for pattern in self._patterns for gap in re.finditer(GAP, pattern)
        }

    def find(self, text: str) -> Iterator[tuple[str, Ranges]]:
        """Every match, overlapping ones too. The parts of one lie in a single sentence."""
        keys, places = self._tokens.read(text)
        parts = self._parts_by_start(keys)
        pending = [(part, [(start, end)]) for start, found in parts.items() for part, end in found]
        while pending:
            pattern, stretches = pending.pop()
            if pattern in self._patterns:
                yield pattern, tuple((places[start][0], places[end - 1][1]) for start, end in stretches)
            if pattern not in self._before_gaps:
                continue
            after = stretches[-1][1]
            for start in range(after + 1, min(after + WIDEST_GAP + 1, len(keys))):
                if keys[start - 1] == _STOP:
                    break
                pending += [
                    (f"{pattern}{GAP}{part}", [*stretches, (start, end)])
                    for part, end in parts.get(start, ())
                ]

    def _parts_by_start(self, keys: list[str]) -> dict[int, list[tuple[str, int]]]:
        found = defaultdict(list)
        for start, phrase in enumerate(keys):
            end = start + 1
            while True:
                if phrase in self._parts:
                    found[start].append((phrase, end))
                if phrase not in self._unfinished or end == len(keys):
                    break
                phrase, end = f"{phrase} {keys[end]}", end + 1
        return found
