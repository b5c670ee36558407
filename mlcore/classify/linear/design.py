"""The linear learner's feature matrix: a row for each label in each report."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse

from mlcore.annotation import Rows
from mlcore.classify.corpus import Corpus
from mlcore.classify.features import FEATURES, compacted, hashed, narrowed
from mlcore.classify.linear.wording import Wording
from mlcore.classify.sentences import DENIED

# A feature's value sets how freely its weight moves.
_RULE_VALUE, _SHARED_VALUE, _OWN_VALUE = 4.0, 1.2, 0.8
# Denials are most mentions, and are seldom wrong.
_DENIAL_SHARE = 0.5
# A term speaks for a choice's parent as much as two sure phrases do.
_VOICE_OF_A_TERM = 6
_GROUND, _CONTEXT, _WORDING, _OPTION = range(4)

# The rows, features and values of some entries of the matrix.
Entries = tuple[np.ndarray, np.ndarray, np.ndarray]


def design(corpus: Corpus, rows: Rows, places: Sequence[int], wording: Sequence[Wording]) -> sparse.csr_array:
    """All `rows` for the first of the labels at `places`, then for the second, and so on."""
    parts = [
        *_rule_entries(corpus, rows, places),
        *_context_entries(corpus, rows, places),
        *_wording_entries(corpus, rows, places, wording),
        *_option_entries(corpus, rows, places, wording),
    ]
    cells, features, values = (np.concatenate(column) for column in zip(*parts, strict=True))
    # Sorted by hand: scipy would also sort within each row, which nothing here needs.
    order = np.argsort(cells, kind="stable")
    ends = np.append(0, np.bincount(cells, minlength=len(rows) * len(places)).cumsum()).astype(np.int32)
    return sparse.csr_array((values[order], features[order], ends), shape=(len(ends) - 1, FEATURES))


def _rule_entries(corpus: Corpus, rows: Rows, places: Sequence[int]) -> list[Entries]:
    """The rules' answer and its strongest mention, for all labels and for this one."""
    state, strength = (array[rows][:, places].T.ravel() for array in (corpus.rules, corpus.strength))
    cells, label = np.arange(len(state)), np.repeat(places, len(rows))
    shared = hashed(_GROUND, state, strength)
    return [
        (cells, shared, np.full(len(cells), _RULE_VALUE)),
        (cells, hashed(shared, label), np.ones(len(cells))),
    ]


def _context_entries(corpus: Corpus, rows: Rows, places: Sequence[int]) -> list[Entries]:
    """The words around the strongest mentions, averaged over those mentions."""
    mentions = corpus.mentions
    block = np.full(len(corpus.label_encoder.labels), -1)
    block[list(places)] = range(len(places))
    report, mention = (corpus.holds[rows] @ mentions.in_sentence).tocoo().coords
    label, strength = mentions.label[mention], mentions.strength[mention]
    deciding = (block[label] >= 0) & (strength == corpus.strength[rows[report], label])
    report, mention, label, strength = (array[deciding] for array in (report, mention, label, strength))
    cells = block[label] * len(rows) + report
    share = np.where(strength == DENIED, _DENIAL_SHARE, 1.0) / np.bincount(cells)[cells]
    around = corpus.contexts[mention].tocoo()
    which, features = around.coords
    values = around.data * share[which]
    return [
        (cells[which], features, values * _SHARED_VALUE),
        (cells[which], hashed(_CONTEXT, features, label[which]), values * _OWN_VALUE),
    ]


def _wording_entries(
    corpus: Corpus, rows: Rows, places: Sequence[int], wording: Sequence[Wording]
) -> list[Entries]:
    phrases = np.concatenate([wording[place].phrases for place in places])
    values = np.concatenate([wording[place].values for place in places])
    block = np.repeat(np.arange(len(places)), [len(wording[place].phrases) for place in places])
    features = hashed(_WORDING, phrases, np.array(places)[block])
    distinct, columns = np.unique(phrases, return_inverse=True)
    report, which = narrowed(corpus.phrases[rows], distinct)[:, columns].tocoo().coords
    return [(block[which] * len(rows) + report, features[which], values[which])]


def _option_entries(
    corpus: Corpus, rows: Rows, places: Sequence[int], wording: Sequence[Wording]
) -> Iterator[Entries]:
    """For a choice, the phrases of the sentences that name its parent or hold its learned wording."""
    encoder, mentions = corpus.label_encoder, corpus.mentions
    for block, place in enumerate(places):
        label = encoder.labels[place]
        if label.HAS_PRESENCE or label.parent is None:
            continue
        parent, held = wording[encoder.place[label.parent]], corpus.holds[rows]
        sentences = np.unique(held.indices)
        phrases = corpus.sentence_phrases[sentences]
        speaks = narrowed(phrases, parent.phrases) @ parent.values
        speaks += _VOICE_OF_A_TERM * np.isin(sentences, mentions.sentence[mentions.label == place])
        voices = held[:, sentences].multiply(speaks**2).tocsr()
        phrases, features = compacted(phrases)
        entries = (voices @ phrases).tocoo()
        shares = entries.data / voices.sum(axis=1)[entries.row]
        yield block * len(rows) + entries.row, hashed(_OPTION, features[entries.col], place), shares
