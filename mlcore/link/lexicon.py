"""The codes that a wording takes, for one type of entity."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Self

import numpy as np

from mlcore.link.spelling import Speller, Trigrams
from mlcore.records import Record
from mlcore.terminology import Terminology
from mlcore.terminology.phrasing import Phrasing, phrasing

CANDIDATES = 10
_REMEMBERED = 50_000
# Added to the likeness of a code that gold has used, which readers are likelier to want again.
_USED_BEFORE = 0.1


@dataclass(frozen=True, slots=True)
class Link:
    # What the mention is sure to take: mostly one code or none, more where readers give it several at once.
    codes: tuple[str, ...] = ()
    # Likeliest first.
    candidates: tuple[str, ...] = ()

    def followed_by(self, others: Iterable[str]) -> Self:
        return replace(self, candidates=tuple(dict.fromkeys([*self.candidates, *others]))[:CANDIDATES])


@dataclass(frozen=True)
class Coded:
    """How many gold mentions with one wording have a code, and how many have each code."""

    mentions: int
    codes: Mapping[str, int]


class Lexicon:
    def __init__(self, terminology: Terminology, gold: Mapping[str, Coded], phrasing: Phrasing) -> None:
        self.terminology, self.gold, self.phrasing = terminology, gold, phrasing
        self._uses: Counter[str] = Counter()
        for coded in gold.values():
            self._uses.update(coded.codes)
        self._named = _codes_by_name(terminology, phrasing)
        self._parents = {concept.parent for concept in terminology}
        self._link = lru_cache(_REMEMBERED)(self._link_key)

    def link(self, words: str) -> Link:
        """What is known of the words. Codes with like wordings fill up the candidates."""
        return self._link(self.phrasing.key(words))

    def known(self, key: str) -> Link:
        """By the very wording, or else by a near spelling."""
        return self._exact(key) or self._exact(self._speller.respelt(key)) or Link()

    @cached_property
    def codes(self) -> list[str]:
        """Those of the terminology, then those that only gold has."""
        return list(dict.fromkeys([*(concept.code for concept in self.terminology), *sorted(self._uses)]))

    @cached_property
    def places(self) -> dict[str, int]:
        return {code: at for at, code in enumerate(self.codes)}

    @cached_property
    def used(self) -> np.ndarray:
        return np.array([code in self._uses for code in self.codes])

    def likeness(self, key: str) -> np.ndarray:
        """For each code, the cosine between the key's letters and those of the code's nearest wording."""
        trigrams, owners = self._wordings
        return self.by_code(trigrams.cosines(key), owners)

    def by_code(self, scores: np.ndarray, owners: np.ndarray) -> np.ndarray:
        """The highest score of each code's wordings, given the place of each wording's code."""
        highest = np.zeros(len(self.codes), scores.dtype)
        np.maximum.at(highest, owners, scores)
        return highest

    def best(self, scores: np.ndarray) -> list[str]:
        """The codes with the highest scores above 0."""
        least = np.partition(scores, -CANDIDATES)[-CANDIDATES] if len(scores) > CANDIDATES else 0
        places = np.flatnonzero((scores >= least) & (scores > 0))
        return [self.codes[at] for at in places[np.argsort(-scores[places], kind="stable")][:CANDIDATES]]

    def _link_key(self, key: str) -> Link:
        likeness = self.likeness(key)
        return self.known(key).followed_by(self.best(likeness + _USED_BEFORE * (self.used & (likeness > 0))))

    def _exact(self, key: str) -> Link | None:
        named = sorted(self._named.get(key, ()), key=self._standing, reverse=True)
        if coded := self.gold.get(key):
            ranked = sorted(coded.codes, key=lambda code: (coded.codes[code], self._uses[code]), reverse=True)
            together = [code for code in ranked[1:] if 2 * coded.codes[code] > coded.mentions]
            return Link((ranked[0], *together), (*ranked, *named))
        if not named:
            return None
        is_clear = len(named) == 1 or self._standing(named[0]) > self._standing(named[1])
        return Link((named[0],) if is_clear else (), tuple(named))

    def _standing(self, code: str) -> tuple[int, bool]:
        """Of codes with one name, the most used comes first, and a code before the category above it."""
        return self._uses[code], code not in self._parents

    @cached_property
    def _speller(self) -> Speller:
        return Speller([*self._named, *self.gold])

    @cached_property
    def _wordings(self) -> tuple[Trigrams, np.ndarray]:
        pairs = [(key, code) for key, codes in self._named.items() for code in codes]
        pairs += [(key, code) for key, coded in self.gold.items() for code in coded.codes]
        owners = np.array([self.places[code] for _, code in pairs], np.intp)
        return Trigrams([key for key, _ in pairs]), owners


@lru_cache(4)
def _codes_by_name(terminology: Terminology, phrasing: Phrasing) -> dict[str, list[str]]:
    named = defaultdict(list)
    for concept in terminology:
        for key in filter(None, dict.fromkeys(map(phrasing.key, concept.names))):
            named[key].append(concept.code)
    return dict(named)


def learn_lexicon(terminology: Terminology, gold: Sequence[Record], label: str, language: str) -> Lexicon:
    mentions: Counter[str] = Counter()
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for words, codes in coded_mentions(gold, label, terminology):
        if key := phrasing(language).key(words):
            mentions[key] += 1
            counts[key].update(codes)
    coded = {key: Coded(mentions[key], dict(codes)) for key, codes in counts.items()}
    return Lexicon(terminology, coded, phrasing(language))


def coded_mentions(
    gold: Sequence[Record], label: str, terminology: Terminology
) -> Iterator[tuple[str, list[str]]]:
    """The words of each gold mention that has codes, and those codes, each in one spelling throughout."""
    spellings: dict[str, str] = {}
    for record in gold:
        mentions = defaultdict(set)
        for span in record.spans or ():
            if span.label == label and span.code:
                code = spellings.setdefault(span.code.casefold(), terminology.spelling(span.code))
                mentions[replace(span, code="")].add(code)
        yield from ((span.words(record.text), sorted(codes)) for span, codes in mentions.items())
