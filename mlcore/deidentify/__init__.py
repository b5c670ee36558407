"""Replaces what identifies a person in a record. It goes by patterns and word lists, and misses things."""

from mlcore.deidentify.deidentifier import Deidentifier, LikelyName, Redaction
from mlcore.deidentify.lexicon import archive_words
