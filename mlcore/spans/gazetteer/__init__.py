"""Phrases from gold and from terminologies: where they stand in a text, and which codes they take."""

from mlcore.spans.gazetteer.gazetteer import Gazetteer, learn_gazetteer
from mlcore.spans.gazetteer.lexicon import Lexicon, Link
from mlcore.spans.gazetteer.storage import load_gazetteer, save_gazetteer

__all__ = ["Gazetteer", "Lexicon", "Link", "learn_gazetteer", "load_gazetteer", "save_gazetteer"]
