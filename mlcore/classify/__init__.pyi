from .corpus import Corpus as Corpus
from .splits import usable as usable
