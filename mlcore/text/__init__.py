"""Reports as sections, sentences and words, in each language that has a data file."""

from mlcore.text.foreign import LanguageWatch
from mlcore.text.languages import SECTIONS, Language, language, language_codes, words
from mlcore.text.memory import WORDS_REMEMBERED
from mlcore.text.patterns import Phrase, needs_a_word, parse
from mlcore.text.tokens import TOKEN, Range, Ranges, fold
