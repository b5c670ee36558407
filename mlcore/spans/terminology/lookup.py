"""Finding a concept by its code, by the start of its code, or by words."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice, takewhile
from typing import TYPE_CHECKING

from mlcore.spans.terminology.concepts import Concept, bare

if TYPE_CHECKING:
    from mlcore.spans.terminology.word_index import WordIndex


class Terminology:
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
        # It needs numpy, which would slow the start of every command.
        from mlcore.spans.terminology.word_index import WordIndex

        return WordIndex(list(self), self._language)
