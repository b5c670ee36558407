"""The linear learner's feature matrix: a row for each label in each report."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse

from mlcore.annotation import Floats, Rows
from mlcore.classify.corpus import Corpus
from mlcore.classify.linear.wording import Wording
from mlcore.classify.phrases import Phrases
from mlcore.classify.sentences import DENIED
from mlcore.hashing import FEATURES, compacted, hashed, narrowed

# A feature's value sets how freely its weight moves.
_RULE_VALUE, _SHARED_VALUE, _OWN_VALUE = 4.0, 1.2, 0.8
# Denials are most mentions, and are seldom wrong.
_DENIAL_SHARE = 0.5
# A term speaks for a choice's parent as much as two sure phrases do.
_VOICE_OF_A_TERM = 6
# The same for the chance that learned wording or a voter gives a state, and for the sentence that holds it.
_CHANCE_VALUE, _ADVICE_VALUE, _SENTENCE_VALUE, _SHARED_SENTENCE_VALUE = 1.0, 3.0, 1.5, 0.3
_LEAST_CHANCE, _LEAST_CARRIED = 0.02, 0.05
# A sentence's phrases count for less from about this many on.
_USUAL_PHRASES = 10
_GROUND, _CONTEXT, _WORDING, _OPTION, _CHANCE, _SENTENCE = range(6)

# The rows, features and values of some entries of the matrix.
Entries = tuple[np.ndarray, np.ndarray, np.ndarray]


def design(
    corpus: Corpus,
    rows: Rows,
    places: Sequence[int],
    wording: Sequence[Wording],
    advice: Sequence[Floats] = (),
) -> sparse.csr_array:
    """All `rows` for the first of the labels at `places`, then for the second, and so on.

    `advice` holds the probabilities that each voter's student gives those rows.
    """
    is_version_1 = wording[places[0]].chances is None
    phrases = corpus.phrases_of_version_1 if is_version_1 else corpus.phrases
    parts = [
        *_rule_entries(corpus, rows, places),
        *_context_entries(corpus, rows, places),
        *_wording_entries(phrases, rows, places, wording),
        *_option_entries(corpus, phrases, rows, places, wording),
        *(() if is_version_1 else _learned_entries(phrases, rows, places, wording)),
    ]
    for number, chances in enumerate(advice, 1):
        own = np.hstack([chances[:, corpus.label_encoder.columns[place]] for place in places])
        parts += _chance_entries(number, sparse.coo_array(own), places)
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
    held: Phrases, rows: Rows, places: Sequence[int], wording: Sequence[Wording]
) -> list[Entries]:
    phrases = np.concatenate([wording[place].phrases for place in places])
    values = np.concatenate([wording[place].values for place in places])
    block = np.repeat(np.arange(len(places)), [len(wording[place].phrases) for place in places])
    features = hashed(_WORDING, phrases, np.array(places)[block])
    distinct, columns = np.unique(phrases, return_inverse=True)
    report, which = narrowed(held.of_reports[rows], distinct)[:, columns].tocoo().coords
    return [(block[which] * len(rows) + report, features[which], values[which])]


def _learned_entries(
    held: Phrases, rows: Rows, places: Sequence[int], wording: Sequence[Wording]
) -> list[Entries]:
    """The chance that the learned wording fires, and all the phrases of the sentence where it most does."""
    own = [wording[place] for place in places]
    phrases, which = np.unique(np.concatenate([it.phrases for it in own]), return_inverse=True)
    if not len(phrases):
        return []
    tables = sparse.block_diag([it.chances for it in own], format="coo")
    silence = sparse.csr_array(
        (np.log1p(-tables.data), (which[tables.row], tables.col)), (len(phrases), tables.shape[1])
    )

    def firing(holders: sparse.csr_array) -> sparse.csr_array:
        return -(narrowed(holders, phrases) @ silence).expm1()

    holds, sentences = compacted(held.holds[rows])
    of_sentences, (report, sentence) = held.of_sentences[sentences], holds.tocoo().coords
    fired = firing(of_sentences)[sentence].tocoo()
    cells = fired.col // (tables.shape[1] // len(places)) * len(rows) + report[fired.row]
    order = np.lexsort((-fired.data, cells))
    best = order[np.unique(cells[order], return_index=True)[1]]
    best = best[fired.data[best] >= _LEAST_CARRIED]
    carrying = of_sentences[sentence[fired.row[best]]]
    at, phrase = carrying.tocoo().coords
    values = np.sqrt(fired.data[best] * _USUAL_PHRASES / (np.diff(carrying.indptr) + _USUAL_PHRASES))[at]
    cells = cells[best][at]
    return [
        *_chance_entries(0, firing(held.of_reports[rows]).tocoo(), places),
        (cells, hashed(_SENTENCE, phrase), values * _SHARED_SENTENCE_VALUE),
        (cells, hashed(_SENTENCE, phrase, np.array(places)[cells // len(rows)]), values * _SENTENCE_VALUE),
    ]


def _chance_entries(source: int, chances: sparse.coo_array, places: Sequence[int]) -> list[Entries]:
    """`chances` are rows by the states of each of these labels. Source 0 is the learned wording."""
    kept, (rows, columns) = chances.data >= _LEAST_CHANCE, chances.shape
    block, state = np.divmod(chances.col[kept], columns // len(places))
    cells, chance, shared = (
        block * rows + chances.row[kept],
        chances.data[kept],
        hashed(_CHANCE, source, state),
    )
    value = _ADVICE_VALUE if source else _CHANCE_VALUE
    return [
        (cells, shared, chance * value),
        (cells, hashed(shared), np.sqrt(chance) * value),
        (cells, hashed(shared, np.array(places)[block]), np.sqrt(chance) * _CHANCE_VALUE),
    ]


def _option_entries(
    corpus: Corpus, known: Phrases, rows: Rows, places: Sequence[int], wording: Sequence[Wording]
) -> Iterator[Entries]:
    """For a choice, the phrases of the sentences that name its parent or hold its learned wording."""
    encoder, mentions = corpus.label_encoder, corpus.mentions
    for block, place in enumerate(places):
        label = encoder.labels[place]
        if label.HAS_PRESENCE or label.parent is None:
            continue
        parent, held = wording[encoder.place[label.parent]], corpus.holds[rows]
        sentences = np.unique(held.indices)
        phrases = known.of_sentences[sentences]
        speaks = narrowed(phrases, parent.phrases) @ parent.values
        speaks += _VOICE_OF_A_TERM * np.isin(sentences, mentions.sentence[mentions.label == place])
        voices = held[:, sentences].multiply(speaks**2).tocsr()
        phrases, features = compacted(phrases)
        entries = (voices @ phrases).tocoo()
        shares = entries.data / voices.sum(axis=1)[entries.row]
        yield block * len(rows) + entries.row, hashed(_OPTION, features[entries.col], place), shares
