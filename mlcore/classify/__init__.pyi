from .corpus import Corpus as Corpus
from .corpus import read_corpus as read_corpus
from .engine import engine_digest as engine_digest
from .packed import PackedCorpus as PackedCorpus
from .splits import usable as usable
