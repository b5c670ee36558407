"""A fine-tuned transformer tagger: tagging, saving and loading."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import ClassVar, Self

import torch

from mlcore.learners.progress import Progress, silent
from mlcore.learners.transformer.encoder import TOKENS_PER_BATCH, Encoder, device
from mlcore.scheme import Scheme
from mlcore.spans.taggers.interface import Tagged
from mlcore.spans.taggers.passages import Cutter, Passage
from mlcore.spans.taggers.storage import read_tagger, write_tagger
from mlcore.spans.taggers.tagging import Answer, tag_texts
from mlcore.spans.taggers.transformer.grid import Grid
from mlcore.spans.taggers.transformer.network import SpanHead, word_vectors


@dataclass(frozen=True, eq=False)
class TransformerTagger:
    cutter: Cutter
    encoder: Encoder
    head: SpanHead
    kind: ClassVar[str] = "transformer"

    def __post_init__(self) -> None:
        self.encoder.network.to(device())
        self.head.to(device())

    def logits(self, passages: Sequence[Passage]) -> tuple[torch.Tensor, torch.Tensor]:
        return self.head.forward(word_vectors(self.encoder, passages), [len(passage) for passage in passages])

    def set_training(self, is_training: bool) -> None:
        self.encoder.network.train(is_training)
        self.head.train(is_training)

    def tag(self, texts: Sequence[str], progress: Progress = silent) -> list[Tagged]:
        self.set_training(False)
        return tag_texts(texts, self.cutter, self._answers, TOKENS_PER_BATCH[device().type], progress)

    def _answers(self, passages: list[Passage]) -> list[Answer]:
        with torch.no_grad():
            cells = self.logits(passages)[0].sigmoid().cpu()
        return [self.head.grid.answer(own.numpy()) for own in cells.split([len(one) for one in passages])]

    def save(self, folder: Path) -> None:
        write_tagger(folder, asdict(self.head.grid), self.head)
        self.encoder.save(folder / "encoder")

    @classmethod
    def load(cls, folder: Path, scheme: Scheme) -> Self:
        grid, weights = read_tagger(folder)
        encoder = Encoder.load(folder / "encoder")
        head = SpanHead(encoder.network.config.hidden_size, Grid(**grid))
        head.load_state_dict(weights)
        return cls(Cutter(scheme), encoder, head)
