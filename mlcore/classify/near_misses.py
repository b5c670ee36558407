"""Sentences that nearly name a label: all the words of its title or of a term, in any order or form.

The rules pass over "emphysematous" and "pleural fluid or thickening". As weak mentions, such places are
put before a reader early, and the learner can tell from their context whether they count.
"""

import math
import re
from collections.abc import Iterator, Sequence
from functools import reduce

import numpy as np

from mlcore.classify.sentences import Sentence, SentenceMention
from mlcore.classify.tokens import DENIED_WORD, HEDGED_WORD, CorpusTokens
from mlcore.scheme import PRESENT, UNCERTAIN, Label, Scheme
from mlcore.text import words

_PLAIN_TERM = re.compile(r"[\w '’-]+")
# Two words are forms of one if they start alike for this many letters, and for this share of the longer.
_SHORTEST_ROOT = 5
_ROOT_SHARE = 0.6


def plain_terms(label: Label) -> list[str]:
    """The terms that read as they are typed, without alternatives or wildcards."""
    return [term for term in label.terms if _PLAIN_TERM.fullmatch(term)]


def near_misses(
    scheme: Scheme, sentences: Sequence[Sentence], tokens: CorpusTokens
) -> Iterator[tuple[int, SentenceMention]]:
    """Each with the number of its sentence. A label that the rules found in a sentence has none there."""
    names = {
        label.key: [
            name for text in (label.title, *plain_terms(label)) if (name := words(text, scheme.language))
        ]
        for label in scheme.labels
        if label.HAS_PRESENCE
    }
    places = _places({word for group in names.values() for name in group for word in name}, tokens)
    for key, group in names.items():
        found: dict[int, int] = {}
        for name in group:
            holders = reduce(np.intersect1d, (tokens.sentence[places[word]] for word in name))
            # The rarest word says the most, so the mention is placed on it.
            heads = min((places[word] for word in name), key=len)
            heads = heads[np.isin(tokens.sentence[heads], holders)]
            found |= zip(tokens.sentence[heads].tolist(), heads.tolist(), strict=True)
        for number, token in found.items():
            if all(mention.label != key for mention in sentences[number].found):
                start = int(tokens.start[token] - tokens.offset[number])
                state = UNCERTAIN if tokens.stance[token] == HEDGED_WORD else PRESENT
                yield number, SentenceMention(key, state, start, start + 1, is_near_miss=True)


def _places(wanted: set[str], tokens: CorpusTokens) -> dict[str, np.ndarray]:
    """For each word, the tokens that are a form of it and are not denied."""
    by_root: dict[str, list[str]] = {}
    for lemma in tokens.hashes:
        by_root.setdefault(lemma[:_SHORTEST_ROOT], []).append(lemma)
    forms = {
        word: [
            tokens.hashes[lemma]
            for lemma in by_root.get(word[:_SHORTEST_ROOT], ())
            if _share_a_root(word, lemma)
        ]
        for word in wanted
    }
    is_form = np.isin(tokens.word, [form for group in forms.values() for form in group])
    candidates = np.flatnonzero(is_form & (tokens.stance != DENIED_WORD))
    hashes = tokens.word[candidates]
    return {word: candidates[np.isin(hashes, group)] for word, group in forms.items()}


def _share_a_root(first: str, second: str) -> bool:
    root = math.ceil(_ROOT_SHARE * max(len(first), len(second)))
    return first[:root] == second[:root]
