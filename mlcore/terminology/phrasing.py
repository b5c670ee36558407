"""The form in which two wordings of a term are the same."""

import re
from functools import cache, lru_cache
from pathlib import Path

import yaml

from mlcore.text import WORDS_REMEMBERED, language
from mlcore.text.tokens import WORD, fold

DATA_FOLDER = Path(__file__).with_name("data")

_CAPITAL = "[A-ZΑ-Ω]"
# "Σ.Δ." is one word, and so is "Crohn's".
WORDS = re.compile(rf"{_CAPITAL}(?:\.{_CAPITAL}(?!\w)){{1,8}}|{WORD}(?:(?<=['’])[sS]\b)?")
_POSSESSIVE = re.compile("['’][sS]$")
_GREEK = re.compile("[Ά-ώ]")
# Typists who switch between two keyboards mix the letters that look alike.
_AS_GREEK = str.maketrans("ABEZHIKMNOPTYXo", "ΑΒΕΖΗΙΚΜΝΟΡΤΥΧο")


def _one_alphabet(word: str) -> str:
    return word.translate(_AS_GREEK) if _GREEK.search(word) else word


def _tidy(word: str) -> str:
    return _one_alphabet(_POSSESSIVE.sub("", word).replace(".", "") if word[0].isalpha() else word)


def folded_word(word: str) -> str:
    return fold(_tidy(word))


class Phrasing:
    """Drops case, accents, final sigma, inflection and punctuation, and writes abbreviations out."""

    def __init__(self, code: str) -> None:
        self.language = language(code)
        listed = yaml.safe_load((DATA_FOLDER / "abbreviations.yaml").read_bytes()).get(code, {})
        self._abbreviations = {short.translate(_AS_GREEK): full for short, full in listed.items()}
        self.word_key = lru_cache(WORDS_REMEMBERED)(self._word_key)

    def key(self, phrase: str) -> str:
        return " ".join(map(self.word_key, WORDS.findall(phrase)))

    def written_out(self, phrase: str) -> str:
        """The phrase as an encoder reads it best. `str.lower` gives a final sigma its own form."""
        return " ".join(_one_alphabet(self._in_full(word) or word).lower() for word in WORDS.findall(phrase))

    def _word_key(self, word: str) -> str:
        if full := self._in_full(word):
            return self.key(full)
        return self.language.lemma(_tidy(word))

    def _in_full(self, word: str) -> str | None:
        return self._abbreviations.get(word.replace(".", "").translate(_AS_GREEK))


@cache
def phrasing(code: str) -> Phrasing:
    return Phrasing(code)
