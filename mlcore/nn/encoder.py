"""Loading pretrained models, and an encoder with texts cut and batched to fit it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer
from transformers.utils import logging

from mlcore.errors import Refusal

DEFAULT_ENCODERS = {
    "en": "sentence-transformers/all-MiniLM-L6-v2",
    "fr": "almanach/camembert-base",
    "da": "vesteinn/DanskBERT",
}
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

# A batch that stays in a processor's cache is fastest there. A GPU wants more.
TOKENS_PER_BATCH = {"cpu": 1024, "cuda": 32768}

_LONGEST_PIECE = 512
# A finding and its cue are seldom further apart than this, so one of two neighbouring pieces holds both.
_OVERLAP = 32

Loaded = TypeVar("Loaded")


def device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def pretrained(
    load: Callable[[str | Path, bool], Loaded], name: str | Path, what: str, remedy: str
) -> Loaded:
    """What `load(name, offline)` gives, from the disk if it is there, and else from the hub."""
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        # A copy on disk is used without asking the hub whether it is the newest.
        return load(name, True)
    except Exception:
        try:
            return load(name, Path(name).exists())
        # transformers, the hub and the tokenizers each have errors of their own, with no common base.
        except Exception as error:
            cause = str(error).strip().partition("\n")[0]
            raise Refusal(f"Cannot load the {what} '{name}': {cause} {remedy}") from None


class Piece(NamedTuple):
    ids: list[int]
    # Where each token stands in the text. A special token's range is empty.
    ranges: list[tuple[int, int]]


@dataclass(frozen=True)
class Encoder:
    tokenizer: Any
    network: Any

    @classmethod
    def load(cls, name: str | Path) -> Self:
        remedy = (
            "Check its name, or download it on a machine with internet access and give its folder as the "
            "encoder. The linear learner needs none."
        )
        return pretrained(cls._load, name, "encoder", remedy)

    @classmethod
    def _load(cls, name: str | Path, offline: bool) -> Self:
        options: dict[str, Any] = {"local_files_only": offline, "trust_remote_code": False}
        network = AutoModel.from_pretrained(name, dtype=torch.float32, **options)
        if network.config.is_encoder_decoder:
            raise ValueError("It is an encoder-decoder model, not an encoder.")
        tokenizer = AutoTokenizer.from_pretrained(name, **options)
        if len(tokenizer) <= len(tokenizer.all_special_tokens):
            raise ValueError("Its tokenizer files are missing.")
        return cls(tokenizer, network)

    def save(self, folder: Path) -> None:
        self.tokenizer.save_pretrained(folder)
        self.network.save_pretrained(folder)

    def pieces(self, texts: Sequence[str]) -> list[list[list[int]]]:
        """The token ids of each text, in as many overlapping pieces as it takes to hold all of it."""
        return [[piece.ids for piece in cut] for cut in self.placed_pieces(texts)]

    def placed_pieces(self, texts: Sequence[str]) -> list[list[Piece]]:
        if not texts:
            return []
        # RoBERTa and its kin keep two positions for themselves.
        positions = getattr(self.network.config, "max_position_embeddings", _LONGEST_PIECE + 2) - 2
        longest = min(_LONGEST_PIECE, self.tokenizer.model_max_length, positions)
        encoded = self.tokenizer(
            list(texts),
            truncation=True,
            max_length=longest,
            stride=min(_OVERLAP, longest // 4),
            return_overflowing_tokens=True,
            return_offsets_mapping=True,
            return_attention_mask=False,
            return_token_type_ids=False,
        )
        pieces: list[list[Piece]] = [[] for _ in texts]
        columns = encoded["overflow_to_sample_mapping"], encoded["input_ids"], encoded["offset_mapping"]
        for text, ids, ranges in zip(*columns, strict=True):
            pieces[text].append(Piece(ids, ranges) if ids else Piece([self.padding], [(0, 0)]))
        return pieces

    @property
    def padding(self) -> int:
        return int(self.tokenizer.pad_token_id or 0)


def padded_batches(
    pieces: Sequence[list[int]], padding: int, most_tokens: int
) -> Iterator[tuple[np.ndarray, torch.Tensor, torch.Tensor]]:
    """Which pieces, their ids and their mask. Pieces of like length go together, so little is padding."""
    lengths = np.array([len(piece) for piece in pieces])
    order = np.argsort(-lengths, kind="stable")
    start = 0
    while start < len(order):
        longest = lengths[order[start]]
        chosen = order[start : start + max(1, most_tokens // longest)]
        mask = np.arange(longest) < lengths[chosen, None]
        ids = np.full(mask.shape, padding)
        ids[mask] = np.concatenate([pieces[piece] for piece in chosen])
        yield chosen, torch.from_numpy(ids), torch.from_numpy(mask)
        start += len(chosen)
