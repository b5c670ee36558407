"""A language's lexicon of details, made ready for matching."""

from collections.abc import Iterable
from functools import cache, lru_cache

from mlcore.rules.matcher import Matcher
from mlcore.text import TOKEN, WORDS_REMEMBERED, fold, language
from mlcore.text.lexicon import lexicon
from mlcore.text.patterns import wordings

_PUNCTUATION = {",": (",",), ":": (":",), "(": ("[",), ")": ("]",), "turn": (";",)}


class Wording:
    def __init__(self, code: str) -> None:
        self.language = language(code)
        self.lexicon = lexicon(code)
        periods = {f"interval {months}": words for months, words in self.lexicon.periods.items()}
        self.values = self._matcher([*self.lexicon.values.items(), *periods.items()])
        self.uses = self._matcher(self.lexicon.amounts.items())
        self.marks = self._matcher([*self.lexicon.marks.items(), *_PUNCTUATION.items()])
        self._fillers = self._matcher([("filler", [f"({self.lexicon.fillers})"])])
        self._plurals = tuple(map(fold, self.lexicon.plurals))
        self._singulars = tuple(map(fold, self.lexicon.singulars))
        cues = [
            it for cue in self.language.scale_cues["correction"] for it in wordings(self.language.fill(cue))
        ]
        self._corrections = {
            typed for cue in cues for typed in (cue.split()[0].casefold(), fold(cue.split()[0]))
        }
        self.is_plural = lru_cache(WORDS_REMEMBERED)(self._is_plural)
        self.is_filler = lru_cache(WORDS_REMEMBERED)(self._is_filler)
        self._is_stranger = lru_cache(WORDS_REMEMBERED)(self._check_stranger)
        self.marks_of = lru_cache(WORDS_REMEMBERED)(self._marks_of)

    def opens_afresh(self, sentence: str) -> bool:
        """Whether its first two words are not in the lexicon, as in "Degenerative spine disease"."""
        return all(map(self._is_stranger, sentence.split(None, 2)[:2]))

    def _check_stranger(self, word: str) -> bool:
        words = TOKEN.findall(word)
        known = not self.marks_of(word) <= {"site"} or self.values.find_longest(words) or self.is_filler(word)
        return not known and len(words) == 1

    def _is_filler(self, word: str) -> bool:
        """Whether a denial reaches across this word."""
        return bool(self._fillers.find_longest([word]))

    def may_correct(self, text: str) -> bool:
        """Whether a report has a word such as "addendum"."""
        return any(map(text.casefold().__contains__, self._corrections))

    def _is_plural(self, word: str) -> bool:
        word = fold(word)
        return word.endswith(self._plurals) and not word.endswith(self._singulars)

    def _marks_of(self, word: str) -> frozenset[str]:
        return frozenset().union(*[marks for _, _, marks in self.marks.find_longest([word])])

    def _matcher(self, roles: Iterable[tuple[str, Iterable[str]]]) -> Matcher[str]:
        patterns = [(self.lexicon.fill(pattern), role) for role, each in roles for pattern in each]
        return Matcher(patterns, self.language, inflect=False)


@cache
def wording(code: str) -> Wording:
    return Wording(code)
