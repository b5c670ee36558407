"""Reports repeat their words and sentences, so what is worked out about one is kept."""

from collections.abc import Callable
from typing import TypeVar

WORDS_REMEMBERED = 100_000
LONGEST_REMEMBERED = 300

Value = TypeVar("Value")


class _Memory(dict[str, Value]):
    __slots__ = ("_longest", "_most", "_work_out")

    def __init__(self, work_out: Callable[[str], Value], most: int, longest: int) -> None:
        self._work_out, self._most, self._longest = work_out, most, longest

    def __missing__(self, text: str) -> Value:
        value = self._work_out(text)
        if len(text) <= self._longest:
            if len(self) >= self._most:
                self.clear()
            self[text] = value
        return value


def remembered(
    work_out: Callable[[str], Value], most: int = WORDS_REMEMBERED, longest: int = LONGEST_REMEMBERED
) -> Callable[[str], Value]:
    """Keep the results for texts of up to `longest` characters. Safe to share between threads.

    It starts afresh once it holds the `most`. With no order of use to keep, it is quicker than `lru_cache`.
    """
    return _Memory(work_out, most, longest).__getitem__
