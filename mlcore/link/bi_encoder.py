"""Ranks codes by how near a mention's vector lies to the vectors of their wordings."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
import torch
from safetensors.numpy import load_file, save_file

from mlcore.link.lexicon import Lexicon, Link
from mlcore.nn.encoder import TOKENS_PER_BATCH, Encoder, device, padded_batches
from mlcore.nn.optimizer import half_precision
from mlcore.progress import Progress, silent

_MOST_TOKENS = 32
# The share of a code's score that is the likeness of letters. The rest is the encoder's cosine.
_LETTERS = 0.25
_MENTIONS_AT_ONCE = 256
_VECTORS, _THRESHOLDS = "index.safetensors", "thresholds.json"


def pooled_vectors(
    encoder: Encoder, texts: Sequence[str], most_tokens: int, progress: Progress = silent
) -> torch.Tensor:
    """The mean of each text's token vectors."""
    pieces = encoder.tokenizer(list(texts), truncation=True, max_length=_MOST_TOKENS)["input_ids"]
    found = torch.zeros(len(pieces), encoder.network.config.hidden_size, device=device())
    done = 0
    with half_precision(device()):
        for rows, ids, mask in padded_batches(pieces, encoder.padding, most_tokens):
            progress("Indexing the terminology", done / len(pieces))
            mask = mask.to(device())
            tokens = encoder.network(input_ids=ids.to(device()), attention_mask=mask).last_hidden_state
            found[rows] = (tokens.float() * mask[..., None]).sum(dim=1)
            done += len(rows)
    return torch.nn.functional.normalize(found)


def embed(encoder: Encoder, texts: Sequence[str], progress: Progress = silent) -> np.ndarray:
    if not texts:
        return np.zeros((0, encoder.network.config.hidden_size), np.float32)
    encoder.network.to(device()).eval()
    with torch.no_grad():
        return pooled_vectors(encoder, texts, TOKENS_PER_BATCH[device().type], progress).cpu().numpy()


@dataclass(frozen=True)
class Index:
    """The wordings of one type's codes."""

    vectors: np.ndarray
    # For each vector, the place of its code in the lexicon.
    owners: np.ndarray
    # A mention whose best score is lower gets no code.
    threshold: float


@dataclass(frozen=True)
class BiEncoder:
    encoder: Encoder
    indexes: Mapping[str, Index]

    def link(self, label: str, lexicon: Lexicon, mentions: Sequence[str]) -> list[Link]:
        """The gazetteer's codes where it has any, or else the nearest code if it is near enough."""
        index, links = self.indexes[label], []
        for words, scores in zip(mentions, self.scores(index, lexicon, mentions), strict=True):
            link = lexicon.known(lexicon.phrasing.key(words)).followed_by(lexicon.best(scores))
            if not link.codes and link.candidates:
                first = link.candidates[0]
                link = replace(
                    link, codes=(first,) if scores[lexicon.places[first]] >= index.threshold else ()
                )
            links.append(link)
        return links

    def scores(self, index: Index, lexicon: Lexicon, mentions: Sequence[str]) -> Iterator[np.ndarray]:
        """For each mention, the score of each of the lexicon's codes."""
        for start in range(0, len(mentions), _MENTIONS_AT_ONCE):
            chunk = mentions[start : start + _MENTIONS_AT_ONCE]
            cosines = embed(self.encoder, [*map(lexicon.phrasing.written_out, chunk)]) @ index.vectors.T
            for words, row in zip(chunk, cosines, strict=True):
                letters = lexicon.likeness(lexicon.phrasing.key(words))
                meaning = lexicon.by_code(row, index.owners)
                yield (1 - _LETTERS) * meaning + _LETTERS * letters

    def save(self, folder: Path) -> None:
        self.encoder.save(folder / "encoder")
        arrays = {
            f"vectors.{label}": index.vectors.astype(np.float16) for label, index in self.indexes.items()
        }
        arrays |= {f"owners.{label}": index.owners for label, index in self.indexes.items()}
        save_file(arrays, folder / _VECTORS)
        thresholds = {label: index.threshold for label, index in self.indexes.items()}
        (folder / _THRESHOLDS).write_text(json.dumps(thresholds), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        arrays = load_file(folder / _VECTORS)
        indexes = {
            label: Index(arrays[f"vectors.{label}"].astype(np.float32), arrays[f"owners.{label}"], threshold)
            for label, threshold in json.loads((folder / _THRESHOLDS).read_bytes()).items()
        }
        return cls(Encoder.load(folder / "encoder"), indexes)
