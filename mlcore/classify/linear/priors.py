"""How likely a phrase is to tell of a label, before any report's answer is counted."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist
from scipy import sparse

from mlcore.annotation import Floats, Rows
from mlcore.classify.corpus import Corpus
from mlcore.classify.learner import Dataset
from mlcore.classify.near_misses import plain_terms
from mlcore.classify.phrases import ROOT_LENGTH, Phrases
from mlcore.classify.sentences import Sentence
from mlcore.classify.tokens import DENIED_WORD, CorpusTokens
from mlcore.hashing import FEATURES, hashed
from mlcore.scheme import ABSENT, Label
from mlcore.text import words

# Log odds: of a word that every report holds, and what each trait adds.
_OF_ANY, _OF_A_PAIR, _OF_A_DENIAL, _OF_THE_NAME = -1.5, -1.0, -2.0, 4.0
# The odds fall nearly as the phrase's share of the archive does: a rare one explains anything.
_RARITY = 0.9
# Two roots are unrelated up to the first likeness, and the same from the second.
_LIKENESS = (0.6, 0.9)
_SHORTEST_NAME = 4
# In a smaller pool, every phrase would seem common.
_LEAST_POOL = 100


class Priors:
    """What the unread archive and the labels' names say of each phrase."""

    OF_MARKED_WORDS = 5.0

    def __init__(self, corpus: Corpus, pool: Rows) -> None:
        self._corpus, self._pool = corpus, pool

    @cached_property
    def _in_pool(self) -> tuple[np.ndarray, ...]:
        """The pool's phrases in order, the share of its reports with each, and the tokens of an example.

        Two phrases may share a hash. The example then must not depend on the texts outside the pool.
        """
        corpus, word = self._corpus, self._corpus.tokens.word
        phrases, counts = np.unique(corpus.phrases.of_reports[self._pool].indices, return_counts=True)
        phrase, first, last = corpus.phrases.occurrences
        held = np.flatnonzero(corpus.holds[self._pool].sum(axis=0)[corpus.tokens.sentence[first]])
        keys = phrase[held].astype(np.int64) * FEATURES + hashed(word[first[held]], word[last[held]])
        order = held[np.argsort(keys)]
        examples = order[np.searchsorted(phrase[order], phrases)]
        return phrases, counts / max(len(self._pool), _LEAST_POOL), first[examples], last[examples]

    def log_odds(self, columns: Rows, phrases: Rows) -> Floats:
        """For pairs of a state's column and a phrase."""
        if not (len(columns) and len(self._in_pool[0])):
            return np.full(len(columns), -np.inf)
        corpus, (known, *about) = self._corpus, self._in_pool
        # A phrase of a made-up report may be in no other, and then takes after its neighbour.
        shares, first, last = (it[np.searchsorted(known, phrases).clip(max=len(known) - 1)] for it in about)
        stance, (roots, likeness, nearest) = corpus.tokens.stance, self._likeness
        means_absence = np.array(
            [state == ABSENT for it in corpus.label_encoder.labels for state in it.states]
        )
        is_denied = (stance[first] == DENIED_WORD) | (stance[last] == DENIED_WORD)
        low, high = np.sort([likeness[columns, roots[first]], likeness[columns, roots[last]]], axis=0)
        is_two_words = nearest[columns, roots[first]] != nearest[columns, roots[last]]
        named = np.where(first == last, high, high / 2 + low * is_two_words)
        traits = _OF_A_PAIR * (first != last) + _OF_A_DENIAL * (is_denied != means_absence[columns])
        odds: Floats = _OF_ANY + _RARITY * np.log(shares) + traits + _OF_THE_NAME * named
        return odds

    @cached_property
    def _likeness(self) -> tuple[Rows, Floats, Rows]:
        """Each token's root. Then, columns by roots: how like a word of the name it is, and which word.

        Spelling is compared loosely, since medical words are much the same from language to language.
        """
        corpus, tokens = self._corpus, self._corpus.tokens
        roots, which = np.unique([lemma[:ROOT_LENGTH] for lemma in tokens.hashes], return_inverse=True)
        names = [
            _name(label, state, corpus.scheme.language)
            for label in corpus.label_encoder.labels
            for state in label.states
        ]
        alike = {
            it: cdist(it or [" "], roots.tolist(), scorer=Indel.normalized_similarity) for it in set(names)
        }
        low, high = _LIKENESS
        likeness = (np.array([alike[it].max(axis=0) for it in names]) - low) / (high - low)
        return which[tokens.lemma], likeness.clip(0, 1), np.array([alike[it].argmax(axis=0) for it in names])

    def marked(self, datasets: Sequence[Dataset]) -> Rows:
        """The phrases of the words that readers marked, each as `column * FEATURES + phrase`."""
        encoder, columns, texts = self._corpus.label_encoder, [], []
        for dataset in datasets:
            for at, row in enumerate(dataset.rows.tolist() if dataset.rationales else ()):
                for key, ranges in dataset.rationales.get(row, {}).items():
                    if key in encoder.place and (state := dataset.targets[at, encoder.place[key]]) >= 0:
                        columns += [encoder.starts[encoder.place[key]] + state] * len(ranges)
                        texts += [dataset.corpus.texts[row][start:end] for start, end in ranges]
        if not texts:
            return np.empty(0, dtype=np.intp)
        tokens = CorpusTokens.split([Sentence(text, ()) for text in texts], encoder.scheme.language)
        text, phrase = Phrases.of(tokens, sparse.eye_array(len(texts), format="csr")).of_sentences.nonzero()
        marked: Rows = np.array(columns)[text] * FEATURES + phrase
        return marked


def _name(label: Label, state: str, language: str) -> tuple[str, ...]:
    """The roots of the words by which a state goes."""
    own = () if label.HAS_PRESENCE else words(state.replace("_", " "), language)
    said = (word for text in (label.title, *plain_terms(label)) for word in words(text, language))
    return tuple(
        dict.fromkeys(it[:ROOT_LENGTH] for it in (*own, *(w for w in said if w[_SHORTEST_NAME - 1 :])))
    )
