from .corpus import Corpus
from .splits import usable

__all__ = ["Corpus", "usable"]
