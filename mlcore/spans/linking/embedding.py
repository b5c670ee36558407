"""Short texts as unit vectors."""

from collections.abc import Sequence

import numpy as np
import torch

from mlcore.learners.progress import Progress, silent
from mlcore.learners.transformer.descent import half_precision
from mlcore.learners.transformer.encoder import TOKENS_PER_BATCH, Encoder, device, padded_batches

_MOST_TOKENS = 32


def vectors(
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
        return vectors(encoder, texts, TOKENS_PER_BATCH[device().type], progress).cpu().numpy()
