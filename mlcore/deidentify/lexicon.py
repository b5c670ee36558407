"""Tells a word from a name, by simplemma's dictionaries, Faker's names and the lists in `data/`."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from enum import IntEnum
from functools import cache, lru_cache
from importlib import import_module
from itertools import islice, pairwise, product

from mlcore.deidentify.vocabulary import folded, vocabulary
from mlcore.records import Record

WORDS_REMEMBERED = 100_000
LONGEST_ABBREVIATION = 4
SHORTEST_ROOT = 5
FEWEST_PATIENTS = 3

_WORD = re.compile(r"[^\W\d_]{2,40}")
# The six languages, and the origins of many who live where they are spoken.
_NAMES_FROM = (
    "da_DK de_AT de_DE el_GR en en_GB en_IE en_IN en_US es_ES es_MX fr_FR it_IT nl_NL pl_PL pt_PT "
    "tr_TR vi_VN cs_CZ en_PK ja_JP no_NO ro_RO sv_SE tw_GH zh_CN zh_TW"
)
# "IgM" and "NSAIDs", but not "McAllister" or "DeVries".
_INNER_CAPITAL = re.compile(r"(?!(?:Ma?c|[DL][aeiu]|Van|Fitz)[A-Z])\w*[a-z][A-Z]|[A-Z]{2,}[a-z]")
# Capitals are often typed without accents, and in Greek always.
_ACCENTS = {
    "fr": {"e": "éèê"},
    "es": dict(zip("aeiou", "áéíóú", strict=True)),
    "el": dict(zip("αεηιουω", "άέήίόύώ", strict=True)),
}


class Word(IntEnum):
    """From the least like a name to the most."""

    # Grammar, medicine, abbreviations, and words with the ending of an adjective or a verb.
    NO_NAME = 0
    # "Effort": a name only where a surname is due.
    COMMON = 1
    # "Brown", "Will".
    EITHER = 2
    # In no dictionary: a rare name, or a rare term.
    UNKNOWN = 3
    NAME = 4


@cache
def _dictionary(language: str) -> Mapping[str, str]:
    from simplemma.strategies import LOW_MEMORY_DICTIONARY_FACTORY

    return LOW_MEMORY_DICTIONARY_FACTORY.get_dictionary(language)


@cache
def _names(kind: str) -> frozenset[str]:
    providers = [import_module(f"faker.providers.person.{it}").Provider for it in _NAMES_FROM.split()]
    lists = (getattr(it, f"{kind}_romanized_names", None) or getattr(it, f"{kind}_names") for it in providers)
    return frozenset(folded(name) for names in lists for name in names)


def is_first_name(key: str) -> bool:
    return key in vocabulary().first_names or key in _names("first")


def is_surname(key: str) -> bool:
    return key in _names("last")


def archive_words(records: Iterable[Record]) -> frozenset[str]:
    """The words that several patients' reports have in small letters, and not mostly with a capital.

    A doctor's name is frequent too, so a word does not count where a name typed in haste would stand.
    """
    words = vocabulary()
    small, capitalised = defaultdict[str, set[str]](set), defaultdict[str, set[str]](set)
    for record in records:
        if record.text.islower():
            continue
        for before, word in pairwise(it.strip(".,;:()") for it in ["", *record.text.split()]):
            if word.istitle():
                capitalised[folded(word)].add(record.patient or record.text)
            elif word.islower() and folded(before) not in words.before_a_name:
                small[folded(word)].add(record.patient or record.text)
    return frozenset(
        word
        for word, whose in small.items()
        if len(whose) >= max(FEWEST_PATIENTS, len(capitalised[word]) / 3)
    )


def languages_of(text: str) -> tuple[str, ...]:
    """The text's language, or those that tie. The lists decide if they can, to load few dictionaries."""
    listed = vocabulary().languages_of_word
    met = listed.keys() & _WORD.findall(folded(text[:600]))
    votes = Counter([language for word in met for language in listed[word]])
    first, second, *_ = [*sorted(votes.values(), reverse=True), 0, 0]
    if first < second + 2:
        votes.update(
            language for word in _WORD.findall(text[:300]) for language in _dictionaries_with(word.lower())
        )
    most = max(votes.values(), default=0)
    return tuple(language for language in vocabulary().languages if votes[language] == most)


@lru_cache(WORDS_REMEMBERED)
def _dictionaries_with(word: str) -> list[str]:
    return [language for language in vocabulary().languages if len(word) > 3 and _lemma(word, language)]


@lru_cache(WORDS_REMEMBERED)
def classify(written: str, languages: tuple[str, ...]) -> Word:
    words, key = vocabulary(), folded(written)
    if key in words.also_names:
        return Word.EITHER
    if words.is_listed(key):
        return Word.NO_NAME
    if key in words.first_names:
        return Word.NAME if len(key) > 3 or not written.isupper() else Word.EITHER
    if "-" in key:
        parts = [classify(part, languages) for part in re.split(r"\W", written) if len(part) > 2]
        # "Vestermølle-Haar", but not "Kerley-Linien" or "Non-specific".
        is_compound = not parts or Word.NO_NAME in parts or written[key.rindex("-") + 1 :][:1].islower()
        return Word.NO_NAME if is_compound and Word.NAME not in parts[:1] else max(parts)
    if _INNER_CAPITAL.match(written) or (len(key) > 2 and not re.search(r"[aeiouyαεηιουω]", key)):
        return Word.NO_NAME
    # English lends its terms to every language.
    asked = dict.fromkeys((*languages, "en"))
    is_word = any(_lemma(written.lower(), language) for language in asked)
    is_short = written.isupper() and len(key) <= LONGEST_ABBREVIATION
    if is_first_name(key) or is_surname(key):
        return Word.EITHER if is_word or is_short else Word.NAME
    if words.medical_shape.search(key):
        return Word.NO_NAME
    # The root must be more than the "L" of "Ling".
    forms = [key[2:], key[4:].removesuffix("s")]
    has_ending = any(form.endswith(words.word_endings[language]) for language in languages for form in forms)
    if any(_is_proper(written.capitalize(), language) for language in asked):
        return Word.EITHER if is_word or is_short else Word.NAME
    if is_word:
        return Word.NO_NAME if has_ending else Word.COMMON
    if is_short or len(key) < 3:
        return Word.NO_NAME
    # "Malposition" and "hémithorax".
    rests = (written[len(it) :].lower() for it in words.prefixes if key.startswith(it))
    if any(len(rest) >= SHORTEST_ROOT and _lemma(rest, language) for rest in rests for language in asked):
        return Word.COMMON
    return Word.EITHER if has_ending else Word.UNKNOWN


def _lemma(word: str, language: str) -> str | None:
    dictionary = _dictionary(language)
    for spelling in _spellings(word, language):
        if (lemma := dictionary.get(spelling)) and lemma.islower():
            return lemma
    return _german_noun(word.capitalize()) if language == "de" else None


def _is_proper(word: str, language: str) -> bool:
    lemmas = map(_dictionary(language).get, _spellings(word, language))
    return any(lemma and lemma[0].isupper() for lemma in lemmas) and not (
        language == "de" and _german_noun(word)
    )


def _german_noun(word: str) -> str | None:
    """Nouns have a capital too, but a name takes no ending except s."""
    dictionary = _dictionary("de")
    lemma = dictionary.get(word)
    if lemma and (
        word not in (lemma, f"{lemma}s")
        or any(dictionary.get(lemma + it) == lemma for it in ("e", "en", "es", "n"))
    ):
        return lemma
    return None


def _spellings(word: str, language: str) -> Iterator[str]:
    yield word
    accents = _ACCENTS.get(language, {})
    if language == "fr" and word.isascii():
        yield from islice(map("".join, product(*(it + accents.get(it, "") for it in word))), 1, 256)
    elif accents:
        yield from (word[:at] + accents[it] + word[at + 1 :] for at, it in enumerate(word) if it in accents)
