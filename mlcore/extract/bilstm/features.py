"""What the network sees of a word: its identity, its characters and its casing."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple, Self

import torch
from torch import Tensor

from mlcore.extract.passages import Passage
from mlcore.text import fold

PADDING, UNKNOWN, _FIRST_KNOWN = range(3)
# A longer word keeps its two ends, where prefixes and suffixes are.
_MOST_CHARACTERS = 24
_CASINGS = (str.islower, str.istitle, str.isupper, str.isdigit, str.isalpha, ",".__eq__, ".".__eq__, bool)
# Each casing, after a space and joined to the word before.
SHAPES = 2 * len(_CASINGS)
_DIGIT = re.compile(r"\d")


def plain(word: str) -> str:
    return _DIGIT.sub("0", fold(word))


class Features(NamedTuple):
    # For each distinct spelling.
    words: Tensor
    pretrained: Tensor
    characters: Tensor
    # For each word of the passages, end to end.
    spellings: Tensor
    shapes: Tensor


@dataclass(frozen=True)
class Vocabulary:
    words: list[str]
    characters: list[str]
    # The words that have a vector from a file.
    pretrained: list[str]

    @classmethod
    def of(cls, passages: Iterable[Passage], pretrained: Iterable[str]) -> Self:
        words = sorted({plain(word) for passage in passages for word in passage.spellings})
        return cls(words, sorted(set(chain(*words))), list(pretrained))

    @cached_property
    def _numbers(self) -> list[dict[str, int]]:
        lists = self.words, self.characters, self.pretrained
        return [{known: number for number, known in enumerate(one, _FIRST_KNOWN)} for one in lists]

    @property
    def sizes(self) -> list[int]:
        return [_FIRST_KNOWN + len(numbers) for numbers in self._numbers]

    def features(self, passages: Sequence[Passage], device: torch.device) -> Features:
        words, characters, pretrained = self._numbers
        distinct: dict[str, int] = {}
        spellings = [
            distinct.setdefault(plain(word), len(distinct)) for one in passages for word in one.spellings
        ]
        half = _MOST_CHARACTERS // 2
        letters = [
            [characters.get(letter, UNKNOWN) for letter in word[:half] + word[half:][-half:]]
            for word in distinct
        ]
        longest = max(1, *map(len, letters))
        columns = (
            [words.get(word, UNKNOWN) for word in distinct],
            [pretrained.get(word, UNKNOWN) for word in distinct],
            [row + [PADDING] * (longest - len(row)) for row in letters],
            spellings,
            [shape for passage in passages for shape in _shapes(passage)],
        )
        return Features(*(torch.tensor(column, device=device) for column in columns))


def _shapes(passage: Passage) -> Iterable[int]:
    for at, word in enumerate(passage.spellings):
        is_joined = at > 0 and passage.words[at - 1][1] == passage.words[at][0]
        yield 2 * next(number for number, fits in enumerate(_CASINGS) if fits(word)) + is_joined
