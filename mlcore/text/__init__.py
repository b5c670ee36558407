"""Reports as sections, sentences and words, in each language that has a data file."""

from mlcore.text.languages import Language, language, language_codes, words

__all__ = ["Language", "language", "language_codes", "words"]
