"""A terminology's concepts, found by code, by the start of a code, or by words."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, takewhile
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mlcore.terminology.word_index import WordIndex

# What a classification adds to a name, and a report leaves out.
_ASIDE = re.compile(
    r" ?[(\[][^()\[\]]*[)\]]| NOS\b|^unspecified |, (?:unspecified|not elsewhere classified|sans précision|"
    r"no especificad[oa]|nicht näher bezeichnet|uden specifikation|μη καθορισμέν)[^,]*",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Concept:
    """A code with its names."""

    code: str
    title: str
    parent: str = ""
    synonyms: tuple[str, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        """The title and the synonyms, then each without asides such as ", unspecified"."""
        names = [self.title, *self.synonyms]
        return tuple(dict.fromkeys(names + [_ASIDE.sub("", name).strip() or name for name in names]))


def bare(code: str) -> str:
    """A code as it may be typed: in any case, with or without its dots."""
    return code.replace(".", "").replace(" ", "").casefold()


class Terminology:
    """Concepts by code, in any letter case, and searchable by words."""

    def __init__(self, concepts: Iterable[Concept], language: str) -> None:
        self._by_code = {concept.code.casefold(): concept for concept in concepts}
        self._language = language

    def __len__(self) -> int:
        return len(self._by_code)

    def __iter__(self) -> Iterator[Concept]:
        return iter(self._by_code.values())

    def get(self, code: str) -> Concept | None:
        """The concept with this code, in any letter case."""
        return self._by_code.get(code.strip().casefold())

    def spelling(self, code: str) -> str:
        """The code as the terminology writes it. One from outside it stays as it is."""
        concept = self.get(code)
        return concept.code if concept else code

    def search(self, query: str, limit: int = 10) -> list[Concept]:
        """The concepts that fit a code or some words, best first."""
        exact = [concept] if (concept := self.get(query)) else []
        by_code = list(islice(self._starting_with(bare(query)), limit))
        by_words = self._words.search(query, limit)
        # "ab" more likely starts a word than a code; "J9" or "j" starts a code.
        is_code = len(query.strip()) == 1 or any(map(str.isdigit, query))
        found = exact + (by_code + by_words if is_code else by_words + by_code)
        return list(dict.fromkeys(found))[:limit]

    def _starting_with(self, start: str) -> Iterator[Concept]:
        if start:
            later = islice(self._codes, bisect_left(self._codes, (start,)), None)
            for _, code in takewhile(lambda entry: entry[0].startswith(start), later):
                yield self._by_code[code]

    @cached_property
    def _codes(self) -> list[tuple[str, str]]:
        return sorted((bare(code), code) for code in self._by_code)

    @cached_property
    def _words(self) -> "WordIndex":
        # It loads numpy, which most commands can do without.
        from mlcore.terminology.word_index import WordIndex

        return WordIndex(list(self), self._language)
