"""A fine-tuned transformer: fast scoring, saving and loading."""

import warnings
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import ClassVar, Self

import numpy as np
import torch
from safetensors.torch import load_file, save_file

from mlcore.learners.corpus import Corpus
from mlcore.learners.layout import Floats, Layout, Rows
from mlcore.learners.transformer.encoder import TOKENS_PER_BATCH, Encoder, device
from mlcore.learners.transformer.network import Classifier, Heads
from mlcore.learners.transformer.passages import Passages

_REPORTS_PER_CHUNK = 20_000


@dataclass(frozen=True, eq=False)
class TransformerScorer:
    encoder: Encoder
    heads: Heads
    kind: ClassVar[str] = "transformer"

    def logits(self, corpus: Corpus, rows: Rows) -> Floats:
        logits = np.zeros((len(rows), corpus.layout.width), dtype=np.float32)
        for start in range(0, len(rows), _REPORTS_PER_CHUNK):
            chunk = slice(start, start + _REPORTS_PER_CHUNK)
            passages = Passages.read(corpus, rows[chunk], self.encoder, self.heads.with_rules)
            with torch.inference_mode():
                logits[chunk] = self._classifier(passages, TOKENS_PER_BATCH[device().type]).cpu().numpy()
        return logits

    @cached_property
    def _classifier(self) -> Classifier:
        network = self.encoder.network
        if device().type == "cpu":
            network = _in_eight_bits(network)
        return Classifier(network, self.heads, self.encoder.padding).to(device()).eval()

    def save(self, folder: Path) -> None:
        self.encoder.save(folder / "encoder")
        save_file(
            {"with_rules": torch.tensor(self.heads.with_rules), **self.heads.state_dict()},
            folder / "heads.safetensors",
        )

    @classmethod
    def load(cls, folder: Path, layout: Layout) -> Self:
        encoder, weights = Encoder.load(folder / "encoder"), load_file(folder / "heads.safetensors")
        heads = Heads(layout, encoder.network.config.hidden_size, bool(weights.pop("with_rules")))
        heads.load_state_dict(weights)
        return cls(encoder, heads)


def _in_eight_bits(network: torch.nn.Module) -> torch.nn.Module:
    with warnings.catch_warnings(action="ignore"):
        config = {torch.nn.Linear: torch.ao.quantization.per_channel_dynamic_qconfig}
        quantized: torch.nn.Module = torch.ao.quantization.quantize_dynamic(network, config)
    return quantized
