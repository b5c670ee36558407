"""One file, as bytes and as text in the encoding that it turns out to have."""

import codecs
import io
import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import IO, TextIO

from mlcore.errors import Refusal
from mlcore.formats.limits import LARGEST_WHOLE, MB
from mlcore.formats.options import ReadOptions
from mlcore.formats.tally import Tally
from mlcore.scheme import Scheme

Opened = AbstractContextManager[IO[bytes]]

_SURROGATE = re.compile("[\ud800-\udfff]")
# What some programs pad or end a file with.
_PADDING = "\0\x1a"


@dataclass(frozen=True)
class Stream:
    """Bytes that stay on disk or in their zip until they are needed."""

    open: Callable[[], Opened]
    size: int


@dataclass(frozen=True)
class Source:
    """One file, on disk or out of a zip."""

    name: str  # as messages give it
    stem: str
    suffix: str
    content: bytes | Stream
    options: ReadOptions
    scheme: Scheme | None = None
    # Collects a sentence about each thing that is mended or left out.
    remarks: list[str] = field(default_factory=list)
    tally: Tally = field(default_factory=Tally)
    # Whether its gold is for a project, which takes only people's answers.
    for_project: bool = False
    # Its folder or zip, to tell which files belong together.
    folder: str = ""
    # A second file that goes with it, such as brat's annotations.
    companion: "Source | None" = None
    # For brat: whether the files around it show that its reader looked for relations.
    was_linked: bool = False

    def remark_once(self, remark: str) -> None:
        if remark not in self.remarks:
            self.remarks.append(remark)

    def open(self) -> Opened:
        return io.BytesIO(self.content) if isinstance(self.content, bytes) else self.content.open()

    @property
    def size(self) -> int:
        return len(self.content) if isinstance(self.content, bytes) else self.content.size

    @cached_property
    def head(self) -> bytes:
        with self.open() as file:
            return file.read(MB)

    @cached_property
    def data(self) -> bytes:
        if isinstance(self.content, bytes):
            return self.content
        if self.size > LARGEST_WHOLE:
            raise Refusal(
                f"{self.name} has {self.size // MB:,} MB, and a file of its format may have "
                f"{LARGEST_WHOLE // MB} MB. Split it, or save its reports as CSV or JSON Lines."
            )
        if len(self.head) < MB:
            return self.head
        with self.open() as file:
            return file.read()

    @cached_property
    def start(self) -> str:
        """Enough of the text to tell its layout."""
        try:
            text = self._decoder().decode(self.head, final=len(self.head) < MB)
        except UnicodeError:
            raise self._undecodable() from None
        text = text.removeprefix("\ufeff").rstrip(_PADDING)
        if text.count("\0") > max(2, len(text) // 20):
            raise self._not_text()
        return storable(text)

    @cached_property
    def text(self) -> str:
        if len(self.data) < MB:
            return self.start
        return "".join(self.lines())

    def lines(self, newline: str = "") -> Iterator[str]:
        """The text a line at a time, with the line ends as they are."""
        return self._parts(lambda text: (line.rstrip(_PADDING) for line in text), newline)

    def stretches(self) -> Iterator[str]:
        """The text a stretch at a time, however long its lines are."""
        return self._parts(lambda text: iter(partial(text.read, MB // 16), ""), "")

    def _parts(self, split: Callable[[TextIO], Iterator[str]], newline: str) -> Iterator[str]:
        start = self.start
        if len(self.head) < MB:
            yield from split(io.StringIO(start, newline=newline))
            return
        with self.open() as file:
            lines = split(io.TextIOWrapper(file, self.encoding, newline=newline))
            try:
                yield storable(next(lines).removeprefix("\ufeff"))
                # Only a codec that the user named can give half of a surrogate pair.
                yield from (
                    map(storable, lines) if self.options.encoding else (it.replace("\0", " ") for it in lines)
                )
            except UnicodeError:
                raise self._undecodable() from None

    @cached_property
    def encoding(self) -> str:
        if not (encoding := self.options.encoding or encoding_of(self._sample(), self.options.code_page)):
            raise self._not_text()
        try:
            b" ".decode(encoding, "ignore")
        except (LookupError, ValueError):
            raise Refusal(
                f"{self.name}: Unknown encoding '{encoding}'. Give one such as utf-8 or cp1252."
            ) from None
        return encoding

    def _sample(self) -> bytes:
        """A large file's first accent may come late."""
        return next((piece for piece in self._pieces() if not piece.isascii()), b"")

    def _pieces(self) -> Iterator[bytes]:
        """About a megabyte at a time, cut between characters."""
        if len(self.head) < MB:
            yield self.head
            return
        with self.open() as file:
            while piece := bytearray(file.read(MB)):
                while not piece[-2:].isascii() and len(piece) < 2 * MB and (more := file.read(2)):
                    piece += more
                yield bytes(piece)

    def _decoder(self) -> codecs.IncrementalDecoder:
        return codecs.getincrementaldecoder(self.encoding)()

    def _undecodable(self) -> Refusal:
        decoder, line = self._decoder(), 1
        try:
            for piece in self._pieces():
                line += decoder.decode(piece).count("\n")
        except UnicodeError as error:
            line += error.object.count(b"\n", 0, error.start) if isinstance(error, UnicodeDecodeError) else 0
        remedy = "Give another encoding, or none" if self.options.encoding else "Save the whole file as UTF-8"
        return Refusal(
            f"{self.name}, line {line}: this is not {codecs.lookup(self.encoding).name} text. {remedy}."
        )

    def _not_text(self) -> Refusal:
        return Refusal(
            f"{self.name} is not text in a known encoding. Save it as UTF-8, or give its encoding "
            "(such as utf-16-le or cp850)."
        )


def storable(text: str) -> str:
    """Replace what a database cannot hold: NUL, and half of a surrogate pair."""
    return (text if text.isascii() else _SURROGATE.sub("\ufffd", text)).replace("\0", " ")


def encoding_of(data: bytes, code_page: str) -> str:
    """UTF-8, UTF-16 or the code page. Empty if the bytes are none of these."""
    from charset_normalizer import from_bytes

    # Given more than one character to judge by its looks, it garbles UTF-8 such as "effusion→drain".
    match = from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", code_page],
        threshold=float("inf"),
        steps=1,
        chunk_size=1,
        preemptive_behaviour=False,
    ).best()
    return match.encoding if match else ""


def decoded(data: bytes, code_page: str) -> str:
    return data.decode(encoding_of(data, code_page) or code_page, "replace")
