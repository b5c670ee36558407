"""A trained BiLSTM-CRF tagger: tagging, saving and loading."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import ClassVar, Self

import numpy as np
import torch
from torch import nn

from mlcore.extract.bilstm.features import Vocabulary
from mlcore.extract.bilstm.layers import Layer
from mlcore.extract.bilstm.network import Head, Reader
from mlcore.extract.neural import PassageTags, read_tagger, tag_texts, write_tagger
from mlcore.extract.passages import Cutter, Mark, Passage
from mlcore.extract.tagger import Tagged
from mlcore.nn.encoder import device
from mlcore.progress import Progress, silent
from mlcore.scheme import Scheme

_WORDS_PER_BATCH = 4096


class BilstmTagger:
    kind: ClassVar[str] = "bilstm-crf"

    def __init__(self, cutter: Cutter, reader: Reader, heads: list[Head]) -> None:
        self.cutter, self.reader, self.heads = cutter, reader, heads
        self.network = nn.ModuleList([reader, *heads]).to(device())

    def tag(self, texts: Sequence[str], progress: Progress = silent) -> list[Tagged]:
        self.network.eval()
        with torch.no_grad():
            return tag_texts(texts, self.cutter, self._answers, _WORDS_PER_BATCH, progress)

    def _answers(self, passages: list[Passage]) -> list[PassageTags]:
        states, mask = self.reader(passages)
        marks: list[dict[Mark, float]] = [{} for _ in passages]
        least_sure = np.ones(mask.T.shape)
        for head in self.heads:
            rows, probabilities = head.decode(states, mask)
            sureness = probabilities.cpu().numpy()
            least_sure = np.minimum(least_sure, sureness)
            for found, tags, sure in zip(marks, rows, sureness, strict=True):
                found |= {mark: float(sure[slice(*mark.ranges[0])].min()) for mark in head.layer.marks(tags)}
        doubts = np.minimum(1, 2 * (1 - least_sure))
        return [
            PassageTags(marks[at], doubts[at, : len(passage)].tolist(), {})
            for at, passage in enumerate(passages)
        ]

    def save(self, folder: Path) -> None:
        description = {
            "vocabulary": asdict(self.reader.vocabulary),
            "vector_size": self.reader.vectors.shape[1],
            "layers": [head.layer.slots for head in self.heads],
        }
        write_tagger(folder, description, self.network)

    @classmethod
    def load(cls, folder: Path, scheme: Scheme) -> Self:
        description, weights = read_tagger(folder)
        reader = Reader(Vocabulary(**description["vocabulary"]), description["vector_size"])
        tagger = cls(
            Cutter(scheme), reader, [Head(Layer.from_json(slots)) for slots in description["layers"]]
        )
        tagger.network.load_state_dict(weights)
        return tagger
