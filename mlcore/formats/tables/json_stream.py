"""Takes a JSON document apart as its text arrives, so that a long list is never held whole."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

_SPACE = re.compile(r"[ \t\r\n\x1a]*")
# A number, or a word such as -Infinity, that ends this near the end of the text may go on in the next piece.
_NEAR_THE_END = 12

# Like `JSONDecoder.raw_decode`.
Decode = Callable[[str, int], tuple[Any, int]]


class JsonStream:
    """Faults are `JSONDecodeError`s, whose lines and columns count from the start of the document."""

    def __init__(self, pieces: Iterator[str], decode: Decode) -> None:
        self._pieces, self._decode = pieces, decode
        self._text, self._at = "", 0
        # Of the text that has been let go.
        self._lines, self._columns = 0, 0

    @property
    def line(self) -> int:
        return self._lines + self._text.count("\n", 0, self._at) + 1

    def peek(self) -> str:
        """The next character that is no space. Empty at the end."""
        while True:
            self._at = space.end() if (space := _SPACE.match(self._text, self._at)) else self._at
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = self._decode(self._text, self._at)
            except json.JSONDecodeError as error:
                is_cut = error.msg.startswith("Unterminated") or error.pos > len(self._text) - _NEAR_THE_END
                if not (is_cut and self._read_more()):
                    raise self._fault(error.msg, error.pos) from None
                continue
            if end <= len(self._text) - _NEAR_THE_END or not self._read_more():
                self._at = end
                return value

    def items(self) -> Iterator[Any]:
        """Of the list that comes next."""
        return (self.value() for _ in self._parts("[", "]"))

    def names(self) -> Iterator[str]:
        """Of the object that comes next. After each, read its value."""
        for _ in self._parts("{", "}"):
            if self.peek() != '"':
                raise self._fault("Expecting property name enclosed in double quotes", self._at)
            key = self.value()
            self._take(":")
            yield key

    def end(self) -> None:
        if self.peek():
            raise self._fault("Extra data", self._at)

    def _parts(self, opening: str, closing: str) -> Iterator[None]:
        self._take(opening)
        if self.peek() != closing:
            yield
            while self.peek() != closing:
                self._take(",")
                yield
        self._take(closing)

    def _take(self, sign: str) -> None:
        if self.peek() != sign:
            raise self._fault(f"Expecting '{sign}' delimiter", self._at)
        self._at += 1

    def _read_more(self) -> bool:
        """At least as much again as is held, so that a long value is not parsed many times over."""
        more, wanted = [], len(self._text) - self._at
        for piece in self._pieces:
            more.append(piece)
            if (wanted := wanted - len(piece)) < 0:
                break
        if more:
            passed = self._text[: self._at]
            self._lines += passed.count("\n")
            self._columns = len(passed) - passed.rfind("\n") - 1 + (0 if "\n" in passed else self._columns)
            self._text, self._at = "".join([self._text[self._at :], *more]), 0
        return bool(more)

    def _fault(self, message: str, position: int) -> json.JSONDecodeError:
        error = json.JSONDecodeError(message, self._text, position)
        error.colno += self._columns if error.lineno == 1 else 0
        error.lineno += self._lines
        return error
