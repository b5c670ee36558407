"""What the encoder reads of some reports: their distinct sentences, or each report whole."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from mlcore.annotation import Rows, States
from mlcore.classify.corpus import Corpus
from mlcore.nn.encoder import Encoder


@dataclass(frozen=True)
class Passages:
    # Token ids. A passage too long for the encoder is several pieces.
    pieces: list[list[int]]
    # Pieces by labels: the rules' strongest mention in the piece's sentence.
    strength: States
    # For each report, its pieces and the rules' states.
    of_report: list[list[int]]
    rules: States
    by_sentence: bool

    @classmethod
    def read(cls, corpus: Corpus, rows: Rows, encoder: Encoder, by_sentence: bool) -> Self:
        held = [corpus.sentences_of(row) for row in rows]
        if by_sentence:
            distinct = list(dict.fromkeys(sentence for sentences in held for sentence in sentences))
            texts, strength = [corpus.sentences[one].text for one in distinct], _strength(corpus)[distinct]
        else:
            joined = [" ".join(corpus.sentences[one].text for one in sentences) for sentences in held]
            numbers = {text: number for number, text in enumerate(dict.fromkeys(joined))}
            held = [[numbers[text]] for text in joined]
            texts, distinct = list(numbers), list(numbers.values())
            strength = np.zeros((len(texts), len(corpus.label_encoder.labels)), dtype=np.int16)
        cut = encoder.pieces(texts)
        ends = np.cumsum([len(pieces) for pieces in cut], dtype=int).tolist()
        spans = {
            one: range(end - len(pieces), end) for one, pieces, end in zip(distinct, cut, ends, strict=True)
        }
        return cls(
            [piece for pieces in cut for piece in pieces],
            np.repeat(strength, [len(pieces) for pieces in cut], axis=0),
            [[piece for passage in passages for piece in spans[passage]] for passages in held],
            corpus.rules[rows],
            by_sentence,
        )

    def only(self, reports: Rows) -> "Passages":
        numbers: dict[int, int] = {}
        of_report = [
            [numbers.setdefault(piece, len(numbers)) for piece in self.of_report[at]] for at in reports
        ]
        kept = list(numbers)
        pieces = [self.pieces[piece] for piece in kept]
        return Passages(pieces, self.strength[kept], of_report, self.rules[reports], self.by_sentence)


def _strength(corpus: Corpus) -> States:
    mentions = corpus.mentions
    strength = np.zeros((len(corpus.sentences), len(corpus.label_encoder.labels)), dtype=np.int16)
    np.maximum.at(strength, (mentions.sentence, mentions.label), mentions.strength)
    return strength
