"""How alike two wordings are in their letters."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA
from scipy import sparse

# In a shorter word, one letter often makes another word: "ileum" and "ilium".
_SHORTEST_RESPELT = 6


class Speller:
    def __init__(self, keys: Iterable[str]) -> None:
        self._known = {word for key in keys for word in key.split()}
        self._long = [word for word in self._known if len(word) >= _SHORTEST_RESPELT]

    def respelt(self, key: str) -> str:
        """The key, with each unknown word replaced by the only known one that is a slip away."""
        return " ".join(map(self._respelt, key.split()))

    def _respelt(self, word: str) -> str:
        if word in self._known or len(word) < _SHORTEST_RESPELT or not word.isalpha():
            return word
        near = process.extract(word, self._long, scorer=OSA.distance, score_cutoff=1)
        # A first letter may turn the meaning round: "symptomatic" and "asymptomatic".
        return near[0][0] if len(near) == 1 and near[0][0][0] == word[0] else word


class Trigrams:
    """The cosine between a key and each of many, by their runs of three letters, rare ones counting more."""

    def __init__(self, keys: Sequence[str]) -> None:
        words: dict[str, int] = {}
        self._columns: dict[str, int] = {}
        # Going through the words takes each apart once, however many keys hold it.
        key_words = _counts([key.split() for key in keys], words)
        counts = key_words @ _counts([_trigrams(word) for word in words], self._columns)
        self._rarity = np.log(
            (len(keys) + 1) / (np.bincount(counts.indices, minlength=counts.shape[1]) + 0.5)
        )
        self._unseen = np.log(len(keys) + 1)
        self._keys = (counts @ sparse.diags_array(self._rarity, dtype=np.float32)).T.tocsr()
        lengths = np.sqrt(np.bincount(self._keys.indices, self._keys.data**2))
        self._keys.data /= lengths[self._keys.indices]

    def cosines(self, key: str) -> np.ndarray:
        counts = Counter(trigram for word in key.split() for trigram in _trigrams(word))
        known = {self._columns[each]: count for each, count in counts.items() if each in self._columns}
        weights = np.array(list(known.values())) * self._rarity[list(known)]
        length = np.sqrt(weights @ weights + (len(counts) - len(known)) * self._unseen**2)
        return np.asarray(weights / (length or 1) @ self._keys[list(known)])


def _trigrams(word: str) -> list[str]:
    return [f" {word} "[start : start + 3] for start in range(len(word))]


def _counts(rows: Sequence[list[str]], columns: dict[str, int]) -> sparse.csr_array:
    """How often each row holds each item. New items are added to `columns`."""
    places = [columns.setdefault(item, len(columns)) for row in rows for item in row]
    starts = np.cumsum([0, *map(len, rows)])
    return sparse.csr_array((np.ones(len(places), np.float32), places, starts), (len(rows), len(columns)))
