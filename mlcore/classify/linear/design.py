"""The linear learner's feature matrix: a row for each label in each report."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from mlcore.annotation import NOT_ASSESSED, Floats, Rows
from mlcore.classify.corpus import Corpus
from mlcore.classify.linear.wording import Wording
from mlcore.classify.phrases import Phrases
from mlcore.classify.sentences import DENIED, STRENGTHS
from mlcore.hashing import FEATURES, compacted, hashed, narrowed, places_in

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


class Repeated(NamedTuple):
    """Entries that many rows share, as they share a sentence."""

    # Each of these rows of the matrix gets that row of `table`, times that share.
    cells: np.ndarray
    rows: np.ndarray
    shares: np.ndarray
    table: sparse.csr_array

    def entries(self) -> Entries:
        spread = self.table[self.rows].tocoo()
        return self.cells[spread.row], spread.col, spread.data * self.shares[spread.row]

    def hashed_with(self, kind: int, *parts: np.ndarray) -> Self:
        """With features of their own for each value of `parts`, which are by row of the table."""
        table = self.table
        features = hashed(kind, table.indices, *(np.repeat(it, np.diff(table.indptr)) for it in parts))
        return self._replace(table=sparse.csr_array((table.data, features, table.indptr), table.shape))


class Design(NamedTuple):
    """All rows for the first of some labels, then for the second, and so on."""

    size: int
    parts: Sequence[Entries | Repeated]

    def matrix(self) -> sparse.csr_array:
        entries = (it.entries() if isinstance(it, Repeated) else it for it in self.parts)
        cells, features, values = (np.concatenate(column) for column in zip(*entries, strict=True))
        # Sorted by hand: scipy would also sort within each row, which nothing here needs.
        order = np.argsort(cells, kind="stable")
        ends = np.append(0, np.bincount(cells, minlength=self.size).cumsum()).astype(np.int32)
        return sparse.csr_array((values[order], features[order], ends), shape=(self.size, FEATURES))

    def times(self, features: Rows, weights: Floats) -> Floats:
        """The matrix times the weights of these features. What rows share is weighed once."""
        wanted = [it.table.indices if isinstance(it, Repeated) else it[1] for it in self.parts]
        columns = np.split(places_in(features, np.concatenate(wanted)), np.cumsum(list(map(len, wanted))))
        weights = np.vstack([weights, np.zeros(weights.shape[1])])
        scores = np.zeros((self.size, weights.shape[1]))
        for part, column in zip(self.parts, columns, strict=False):
            if isinstance(part, Repeated):
                table = part.table
                each = sparse.csr_array((table.data, column, table.indptr), (table.shape[0], len(weights)))
                spread = sparse.coo_array((part.shares, (part.cells, part.rows)), (self.size, table.shape[0]))
                scores += spread @ (each @ weights)
            else:
                scores += sparse.coo_array((part[2], (part[0], column)), (self.size, len(weights))) @ weights
        return scores


def design(
    corpus: Corpus,
    rows: Rows,
    places: Sequence[int],
    wording: Sequence[Wording],
    advice: Sequence[Floats] = (),
) -> Design:
    """For the labels at `places`. `advice` holds the probabilities that each voter's student gives `rows`."""
    is_version_1 = wording[places[0]].chances is None
    phrases = corpus.phrases_of_version_1 if is_version_1 else corpus.phrases
    holds, sentences = compacted(corpus.holds[rows])
    held = _Held.of(holds, phrases.of_sentences[sentences], [wording[place] for place in places])
    parts: list[Entries | Repeated] = [
        _rule_entries(corpus, rows, places),
        *_context_entries(corpus, rows, places),
        _wording_entries(held, places),
        *_option_entries(corpus, phrases, rows, places, wording),
        *(() if is_version_1 else _learned_entries(held, places)),
    ]
    for number, chances in enumerate(advice, 1):
        own = np.hstack([chances[:, corpus.label_encoder.columns[place]] for place in places])
        parts += _chance_entries(number, sparse.coo_array(own), places)
    return Design(len(rows) * len(places), parts)


class _Held(NamedTuple):
    """Where some reports have the learned wording of some labels."""

    wording: Sequence[Wording]
    # Reports by sentences, and sentences by all phrases.
    holds: sparse.csr_array
    phrases: sparse.csr_array
    # Sentences and reports by the wording's distinct phrases, and which of those each label's are in turn.
    in_sentences: sparse.csr_array
    in_reports: sparse.csr_array
    which: np.ndarray

    @classmethod
    def of(cls, holds: sparse.csr_array, phrases: sparse.csr_array, wording: Sequence[Wording]) -> Self:
        distinct, which = np.unique(np.concatenate([it.phrases for it in wording]), return_inverse=True)
        in_sentences = narrowed(phrases, distinct)
        return cls(wording, holds, phrases, in_sentences, holds @ in_sentences, which)


def _rule_entries(corpus: Corpus, rows: Rows, places: Sequence[int]) -> Repeated:
    """The rules' answer and its strongest mention, for all labels and for this one."""
    state, strength = (array[rows][:, places].T.ravel() for array in (corpus.rules, corpus.strength))
    shape = len(places), int(state.max(initial=0)) - NOT_ASSESSED + 1, len(STRENGTHS)
    block, states, strengths = np.indices(shape).reshape(3, -1)
    shared = hashed(_GROUND, states + NOT_ASSESSED, strengths)
    features = np.column_stack([shared, hashed(shared, np.array(places)[block])]).ravel()
    values, ends = np.tile([_RULE_VALUE, 1], len(shared)), np.arange(0, len(features) + 1, 2, dtype=np.int32)
    table = sparse.csr_array((values, features, ends), (len(shared), FEATURES))
    which = np.ravel_multi_index(
        (np.arange(len(places)).repeat(len(rows)), state - NOT_ASSESSED, strength), shape
    )
    return Repeated(np.arange(len(state)), which, np.ones(len(state)), table)


def _context_entries(corpus: Corpus, rows: Rows, places: Sequence[int]) -> list[Repeated]:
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
    distinct, which = np.unique(mention, return_inverse=True)
    around = Repeated(cells, which, share * _SHARED_VALUE, corpus.contexts[distinct])
    return [
        around,
        around._replace(shares=share * _OWN_VALUE).hashed_with(_CONTEXT, mentions.label[distinct]),
    ]


def _wording_entries(held: _Held, places: Sequence[int]) -> Entries:
    phrases = np.concatenate([it.phrases for it in held.wording])
    values = np.concatenate([it.values for it in held.wording])
    block = np.repeat(np.arange(len(places)), [len(it.phrases) for it in held.wording])
    features = hashed(_WORDING, phrases, np.array(places)[block])
    report, which = held.in_reports[:, held.which].tocoo().coords
    return block[which] * held.holds.shape[0] + report, features[which], values[which]


def _learned_entries(held: _Held, places: Sequence[int]) -> list[Entries | Repeated]:
    """The chance that the learned wording fires, and all the phrases of the sentence where it most does."""
    if not len(held.which):
        return []
    tables = sparse.block_diag([it.chances for it in held.wording], format="coo")
    silence = sparse.csr_array(
        (np.log1p(-tables.data), (held.which[tables.row], tables.col)),
        (held.in_sentences.shape[1], tables.shape[1]),
    )
    silence.eliminate_zeros()
    in_sentences, in_reports = (-(it @ silence).expm1() for it in (held.in_sentences, held.in_reports))
    in_sentences.data[in_sentences.data < _LEAST_CARRIED] = 0
    in_sentences.eliminate_zeros()
    count, (report, sentence) = held.holds.shape[0], held.holds.tocoo().coords
    fired = in_sentences[sentence].tocoo()
    cells = fired.col // (tables.shape[1] // len(places)) * count + report[fired.row]
    order = np.lexsort((-fired.data, cells))
    best = order[np.unique(cells[order], return_index=True)[1]]
    cells, carrier = cells[best], sentence[fired.row[best]]
    values = np.sqrt(
        fired.data[best] * _USUAL_PHRASES / (np.diff(held.phrases.indptr)[carrier] + _USUAL_PHRASES)
    )
    pairs, which = np.unique(carrier.astype(np.intp) * len(places) + cells // count, return_inverse=True)
    carrying = Repeated(cells, which, values * _SENTENCE_VALUE, held.phrases[pairs // len(places)])
    return [
        *_chance_entries(0, in_reports.tocoo(), places),
        carrying._replace(shares=values * _SHARED_SENTENCE_VALUE).hashed_with(_SENTENCE),
        carrying.hashed_with(_SENTENCE, np.array(places)[pairs % len(places)]),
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
