"""Pretrained word vectors in the text format of word2vec, GloVe and fastText."""

import re
from collections.abc import Container, Iterable
from pathlib import Path

import numpy as np

from mlcore.errors import Refusal
from mlcore.extract.bilstm.features import plain

# Files list the commonest words first. Past these, only the project's own words are kept.
_COMMON_WORDS = 50_000
_HEADER = re.compile(rb"(\d+)\s+(\d+)")
_REMEDY = "Give an unpacked text file with a word and its numbers on each line, such as fastText's .vec."


def read_vectors(path: Path, wanted: Container[str]) -> dict[str, np.ndarray]:
    """By the plain form of each word. Of several spellings, the first counts."""
    try:
        with path.open("rb") as file:
            return _read(file, wanted)
    except OSError as error:
        raise Refusal(f"Cannot read the word vectors in {path}: {error.strerror}. Check the path.") from None
    except ValueError as error:
        raise Refusal(f"{path.name}, {error}. {_REMEDY}") from None


def _read(lines: Iterable[bytes], wanted: Container[str]) -> dict[str, np.ndarray]:
    vectors: dict[str, np.ndarray] = {}
    promised = size = count = 0
    number = 1
    for number, raw in enumerate(lines, 1):
        if not (line := raw.removeprefix(b"\xef\xbb\xbf").strip()):
            continue
        if not size and (header := _HEADER.fullmatch(line)):
            promised, size = map(int, header.groups())
            continue
        fields = line.split()
        size, count = size or max(1, len(fields) - 1), count + 1
        # A few of GloVe's words hold spaces.
        if len(fields) <= size or (
            len(fields) > size + 1 and _numbers(fields[-size - 1 : -size]) is not None
        ):
            raise ValueError(f"line {number}: {len(fields) - 1} numbers follow the word, and {size} should")
        word = plain(b" ".join(fields[:-size]).decode(errors="replace"))
        if word not in vectors and (count <= _COMMON_WORDS or word in wanted):
            if (vector := _numbers(fields[-size:])) is None:
                raise ValueError(f"line {number}: the word is followed by something other than numbers")
            vectors[word] = vector
    if count < max(1, promised):
        cause = f"the file ends after {count} of its {promised} words" if promised else "there are no vectors"
        raise ValueError(f"line {number}: {cause}")
    return vectors


def _numbers(fields: list[bytes]) -> np.ndarray | None:
    try:
        numbers = np.array(fields, dtype=np.float32)
    except ValueError:
        return None
    return numbers if np.isfinite(numbers).all() else None
