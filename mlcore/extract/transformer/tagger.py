"""A fine-tuned transformer tagger: tagging, saving and loading."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import ClassVar, Self

import torch

from mlcore.extract.neural import PassageTags, read_tagger, tag_texts, write_tagger
from mlcore.extract.passages import Cutter, Passage
from mlcore.extract.tagger import Tagged
from mlcore.extract.transformer.grid import Grid
from mlcore.extract.transformer.network import SpanHead, word_vectors
from mlcore.nn.encoder import TOKENS_PER_BATCH, Encoder, device
from mlcore.progress import Progress, silent
from mlcore.scheme import Scheme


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

    def _answers(self, passages: list[Passage]) -> list[PassageTags]:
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
