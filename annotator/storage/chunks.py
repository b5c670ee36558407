from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")


def chunks(values: Iterable[T], size: int = 2000) -> Iterator[list[T]]:
    """Lists short enough for one SQL statement or one brief transaction."""
    iterator = iter(values)
    while chunk := list(islice(iterator, size)):
        yield chunk
