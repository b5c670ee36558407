"""A report is unfamiliar when too many of its words are rare among the reports that a model learned from.

Those are the gold, the typical part of the unread pool, and whatever else of the pool is like them. So a few
knee MRIs among chest X-rays do not vouch for one another until some have been read.
"""

import math
import random
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from mlcore.annotation import Floats, Mask
from mlcore.familiarity.wording import Wording, Wordings
from mlcore.scheme import Scheme
from mlcore.text.foreign import other_language
from mlcore.text.outlines import Outlines

_MOST_UNREAD = 6000
# Counted with every report as plain words, so that one odd word does not condemn a short one.
_PLAIN_WORDS = 2
# A word is wholly familiar once this share of the reports has it.
_COMMON = 0.03
# Leaving out a header or a signature must make a clear difference, since findings may go with them.
_BODY_ALONE = 1.2
# The pool's typical part: this share of its distinct wordings, or of its reports if that is less.
_TYPICAL_WORDINGS, _TYPICAL_REPORTS = 0.75, 0.95
# So is a wording that this share of the reports repeat.
_TEMPLATE = 0.05
# The rest is like it up to this many times the gap between the held-out scores' quartiles.
_FENCE, _PASSES = 4.0, 4
# The share of held-out reports that the threshold lets pass, and its limits for templates and tiny archives.
_PASSING, _LEAST_THRESHOLD, _MOST_THRESHOLD = 0.992, 0.22, 0.55
_FEWEST_TO_HOLD_OUT = 20
# From this many reports on, a word of a single one is not kept, even hashed: it may be a name.
_FEWEST_TO_DROP_SINGLES = 200
_MOST_NEW_WORDS = 12

T = TypeVar("T")


class Judgement(NamedTuple):
    """What a model makes of one report's wording. `unfamiliar` is None if the model cannot tell."""

    unfamiliar: bool | None = None
    new_words: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Familiarity:
    """The part of a model that knows what it has seen. It holds hashes of words, and no word."""

    hashes: NDArray[np.uint32]
    # For each: from 0 for a common word to 1 for an unknown one.
    rarity: Floats
    threshold: float
    # The code of the reports' language.
    language: str

    @classmethod
    def learn(
        cls, scheme: Scheme, read: Sequence[str], unread: Sequence[str], outlines: Outlines | None = None
    ) -> Self:
        """From the texts of the gold and of the unread pool."""
        texts = [*read, *_some_of(unread)]
        rows = range(len(texts))
        wordings = Wordings.read(scheme.language, texts, outlines)
        return cls.of_wordings(scheme, wordings, rows[: len(read)], rows[len(read) :])

    @classmethod
    def of_wordings(
        cls, scheme: Scheme, wordings: Wordings, read: Sequence[int], unread: Sequence[int]
    ) -> Self:
        """From the rows of the gold and of the unread pool."""
        archive = _Archive(wordings.of(read), wordings.of(_some_of(unread)), scheme.language)
        seen, threshold = archive.copies, _MOST_THRESHOLD
        if archive.copies.sum() >= _FEWEST_TO_HOLD_OUT:
            seen, threshold = archive.seen_and_threshold()
        rarity = archive.rarity(seen)
        known = np.flatnonzero(rarity < 1)
        known = known[np.argsort(archive.hashes[known])]
        return cls(archive.hashes[known], rarity[known], threshold, scheme.language)

    def judge(self, texts: Iterable[str], outlines: Outlines | None = None) -> list[Judgement]:
        """A text without a word is unfamiliar."""
        return self.judge_wordings(Wordings.read(self.language, texts, outlines))

    def judge_wordings(self, wordings: Wordings) -> list[Judgement]:
        at = np.searchsorted(self.hashes, wordings.hashes)
        is_new = np.append(self.hashes, -1)[at] != wordings.hashes
        rarity = np.where(is_new, 1.0, np.append(self.rarity, 1.0)[at])
        whole, body = (
            held @ rarity / (np.diff(held.indptr) + _PLAIN_WORDS) for held in (wordings.whole, wordings.body)
        )
        scores = np.where(np.diff(wordings.whole.indptr), np.minimum(whole, _BODY_ALONE * body), 1)
        judged = list(
            map((Judgement(False), Judgement(True)).__getitem__, (scores > self.threshold).tolist())
        )
        new = np.flatnonzero(is_new[wordings.body.indices])
        rows = np.searchsorted(wordings.body.indptr, new, side="right") - 1
        words: dict[int, list[str]] = {}
        for row, word in zip(rows.tolist(), wordings.body.indices[new].tolist(), strict=True):
            words.setdefault(row, []).append(wordings.typed[word])
        for row, own in words.items():
            judged[row] = Judgement(judged[row].unfamiliar, tuple(own[:_MOST_NEW_WORDS]))
        return judged

    def as_arrays(self) -> dict[str, NDArray[Any]]:
        """To be saved with the model's other arrays."""
        threshold = np.array([self.threshold])
        return {"familiar.hashes": self.hashes, "familiar.rarity": self.rarity, "familiar.limit": threshold}

    @classmethod
    def from_arrays(cls, scheme: Scheme, arrays: Mapping[str, NDArray[Any]]) -> Self | None:
        """None for a model that was saved without this part."""
        if "familiar.hashes" not in arrays:
            return None
        threshold = float(arrays["familiar.limit"][0])
        return cls(arrays["familiar.hashes"], arrays["familiar.rarity"], threshold, scheme.language)


def _some_of(unread: Sequence[T]) -> Sequence[T]:
    return random.Random(0).sample(unread, _MOST_UNREAD) if len(unread) > _MOST_UNREAD else unread


class _Archive:
    """A row for each distinct wording. `seen` says how many reports of each the model has learned from."""

    def __init__(self, read: list[Wording], unread: list[Wording], code: str) -> None:
        keyed = [(_key(it), it) for it in (*read, *unread) if it.whole]
        copies, read_copies, wordings = (
            Counter(key for key, _ in keyed),
            Counter(map(_key, read)),
            dict(keyed),
        )
        self.copies = np.array(list(copies.values()), dtype=float)
        self.hashes = np.array(sorted({hashed for whole, _ in copies for hashed in whole}), dtype=np.uint32)
        self._read = np.array([read_copies[key] for key in copies], dtype=float)
        self._whole, self._body = (self._matrix([key[part] for key in copies]) for part in (0, 1))
        self._is_template = np.array(
            [
                count >= max(_TEMPLATE * len(keyed), 2)
                and other_language(" ".join(wordings[key].whole.values()), code) is None
                for key, count in copies.items()
            ],
            dtype=bool,
        )

    def _matrix(self, rows: list[tuple[int, ...]]) -> sparse.csr_array:
        columns = np.searchsorted(self.hashes, [hashed for row in rows for hashed in row])
        ends = np.cumsum([0, *map(len, rows)])
        return sparse.csr_array((np.ones(len(columns)), columns, ends), shape=(len(rows), len(self.hashes)))

    def rarity(self, seen: Floats, *, less: int = 0) -> Floats:
        """Of each word, as if `less` fewer reports had it."""
        counted = np.maximum(self._whole.T @ seen - less - (seen.sum() >= _FEWEST_TO_DROP_SINGLES), 0)
        rarity = 1 - np.log1p(counted) / math.log1p(max(_COMMON * seen.sum(), 1))
        return np.asarray(np.maximum(rarity, 0), dtype=np.float32)

    def seen_and_threshold(self) -> tuple[Floats, float]:
        seen = sure = np.where(self._typical() | self._is_template, self.copies, self._read)
        for _ in range(_PASSES):
            scores = self._held_out_scores(seen)
            low, high = np.quantile(np.repeat(scores, sure.astype(int)), [0.25, 0.75])
            is_alike = scores <= np.clip(high + _FENCE * (high - low), _LEAST_THRESHOLD, _MOST_THRESHOLD)
            seen = np.where(is_alike, self.copies, sure)
        if not is_alike.any():
            return seen, _MOST_THRESHOLD
        scores = np.repeat(self._held_out_scores(seen), (self.copies * is_alike).astype(int))
        return seen, float(np.clip(np.quantile(scores, _PASSING), _LEAST_THRESHOLD, _MOST_THRESHOLD))

    def _typical(self) -> Mask:
        """The wordings that share most with the others."""
        shared = self._body @ (self._whole.T @ self.copies) / np.diff(self._body.indptr)
        order = np.argsort(-shared, kind="stable")
        by_reports = np.searchsorted(np.cumsum(self.copies[order]), _TYPICAL_REPORTS * self.copies.sum()) + 1
        is_typical = np.zeros(len(order), dtype=bool)
        is_typical[order[: min(math.ceil(_TYPICAL_WORDINGS * len(order)), int(by_reports))]] = True
        return is_typical

    def _held_out_scores(self, seen: Floats) -> Floats:
        """Each wording's score if one report of it had not been there."""
        outside, inside = self.rarity(seen), self.rarity(seen, less=1)
        whole, body = (
            np.where(seen > 0, words @ inside, words @ outside) / (np.diff(words.indptr) + _PLAIN_WORDS)
            for words in (self._whole, self._body)
        )
        return np.asarray(np.minimum(whole, _BODY_ALONE * body))


def _key(wording: Wording) -> tuple[tuple[int, ...], tuple[int, ...]]:
    return tuple(sorted(wording.whole)), tuple(sorted(wording.body))
