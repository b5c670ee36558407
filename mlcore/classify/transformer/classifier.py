"""A fine-tuned transformer: fast scoring, saving and loading."""

import warnings
from dataclasses import dataclass, replace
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
from mlcore.classify.transformer.screen import FEWEST_PIECES, MOST_PIECES, Screen, in_doubt, unremarkable
from mlcore.nn.encoder import TOKENS_PER_BATCH, Encoder, device

_REPORTS_PER_CHUNK = 20_000
_SCREEN = "screen.safetensors"


@dataclass(frozen=True, eq=False)
class TransformerClassifier:
    encoder: Encoder
    heads: Heads
    # None: the encoder reads every sentence.
    screen: Screen | None = None
    kind: ClassVar[str] = "transformer"

    def logits(self, corpus: Corpus, rows: Rows) -> Floats:
        logits = np.zeros((len(rows), corpus.label_encoder.width), dtype=np.float32)
        for start in range(0, len(rows), _REPORTS_PER_CHUNK):
            chunk = slice(start, start + _REPORTS_PER_CHUNK)
            passages = Passages.read(corpus, rows[chunk], self.encoder, self.heads.with_rules)
            logits[chunk] = self._of_reports(passages, corpus.label_encoder)
        return logits

    def _of_reports(self, passages: Passages, encoder: LabelEncoder) -> Floats:
        if self.screen is None:
            return self._pooled(self._read(passages, np.arange(len(passages.pieces))), passages)
        by_piece = self.screen.known_logits(passages.pieces, passages.strength[:, self._labels])
        is_passed = ~np.isnan(by_piece).any(axis=1)
        by_piece[~is_passed] = self._read(passages, np.flatnonzero(~is_passed))
        # Where an answer hangs in the balance, even a dull sentence can tip it.
        doubtful = in_doubt(encoder, self._pooled(by_piece, passages))
        again = np.intersect1d(
            np.flatnonzero(is_passed), [it for at in doubtful for it in passages.of_report[at]]
        ).astype(np.intp)
        by_piece[again] = self._read(passages, again)
        return self._pooled(by_piece, passages)

    @torch.inference_mode()
    def _pooled(self, by_piece: Floats, passages: Passages) -> Floats:
        heads = self._network.heads
        return (
            heads.of_reports(torch.from_numpy(by_piece).to(device()), passages, heads.with_rules)
            .cpu()
            .numpy()
        )

    def screened(self, corpus: Corpus, rows: Rows) -> Self:
        """With a screen, if these reports have enough sentences to learn one from."""
        if not self.heads.with_rules:
            return self
        some = np.random.default_rng(0).permutation(rows)[:MOST_PIECES]
        passages = Passages.read(corpus, some, self.encoder, by_sentence=True)
        chosen = unremarkable(passages.strength)[:MOST_PIECES]
        if len(chosen) < FEWEST_PIECES:
            return self
        pieces, strength = [passages.pieces[at] for at in chosen], passages.strength[chosen][:, self._labels]
        # A default state is the zero whatever its logit, so that must not count as moved.
        offset = self.heads.offset.masked_fill(self.heads.is_default, -torch.inf).cpu().numpy()
        return replace(self, screen=Screen.learn(pieces, strength, self._read(passages, chosen), offset))

    @torch.inference_mode()
    def _read(self, passages: Passages, chosen: Rows) -> Floats:
        pieces, strength = [passages.pieces[at] for at in chosen], passages.strength[chosen]
        return self._network.of_pieces(pieces, strength, TOKENS_PER_BATCH[device().type]).cpu().numpy()

    @property
    def _labels(self) -> Rows:
        """Each column's label."""
        return self.heads.label.cpu().numpy()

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
        if self.screen:
            self.screen.save(folder / _SCREEN)

    @classmethod
    def load(cls, folder: Path, label_encoder: LabelEncoder) -> Self:
        encoder, weights = Encoder.load(folder / "encoder"), load_file(folder / "heads.safetensors")
        heads = Heads(label_encoder, encoder.network.config.hidden_size, bool(weights.pop("with_rules")))
        heads.load_state_dict(weights)
        return cls(encoder, heads, Screen.load(folder / _SCREEN) if (folder / _SCREEN).exists() else None)


def _in_eight_bits(network: torch.nn.Module) -> torch.nn.Module:
    with warnings.catch_warnings(action="ignore"):
        config = {torch.nn.Linear: torch.ao.quantization.per_channel_dynamic_qconfig}
        quantized: torch.nn.Module = torch.ao.quantization.quantize_dynamic(network, config)
    return quantized
