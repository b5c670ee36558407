"""A fine-tuned transformer: fast scoring, saving and loading."""

import warnings
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import ClassVar, Self

import numpy as np
import torch
from safetensors.torch import load_file, save_file

from mlcore.annotation import Floats, LabelEncoder, Rows
from mlcore.classify.corpus import Corpus
from mlcore.classify.transformer.network import Heads, Network
from mlcore.classify.transformer.passages import Passages
from mlcore.nn.encoder import TOKENS_PER_BATCH, Encoder, device

_REPORTS_PER_CHUNK = 20_000


@dataclass(frozen=True, eq=False)
class TransformerClassifier:
    encoder: Encoder
    heads: Heads
    kind: ClassVar[str] = "transformer"

    def logits(self, corpus: Corpus, rows: Rows) -> Floats:
        logits = np.zeros((len(rows), corpus.label_encoder.width), dtype=np.float32)
        for start in range(0, len(rows), _REPORTS_PER_CHUNK):
            chunk = slice(start, start + _REPORTS_PER_CHUNK)
            passages = Passages.read(corpus, rows[chunk], self.encoder, self.heads.with_rules)
            with torch.inference_mode():
                logits[chunk] = self._network(passages, TOKENS_PER_BATCH[device().type]).cpu().numpy()
        return logits

    @cached_property
    def _network(self) -> Network:
        network = self.encoder.network
        if device().type == "cpu":
            network = _in_eight_bits(network)
        return Network(network, self.heads, self.encoder.padding).to(device()).eval()

    def save(self, folder: Path) -> None:
        self.encoder.save(folder / "encoder")
        save_file(
            {"with_rules": torch.tensor(self.heads.with_rules), **self.heads.state_dict()},
            folder / "heads.safetensors",
        )

    @classmethod
    def load(cls, folder: Path, label_encoder: LabelEncoder) -> Self:
        encoder, weights = Encoder.load(folder / "encoder"), load_file(folder / "heads.safetensors")
        heads = Heads(label_encoder, encoder.network.config.hidden_size, bool(weights.pop("with_rules")))
        heads.load_state_dict(weights)
        return cls(encoder, heads)


def _in_eight_bits(network: torch.nn.Module) -> torch.nn.Module:
    with warnings.catch_warnings(action="ignore"):
        config = {torch.nn.Linear: torch.ao.quantization.per_channel_dynamic_qconfig}
        quantized: torch.nn.Module = torch.ao.quantization.quantize_dynamic(network, config)
    return quantized
