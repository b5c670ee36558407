"""Masked-language-model training of an encoder on a project's own sentences."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import torch
from transformers import AutoModelForMaskedLM

from mlcore.errors import Refusal
from mlcore.nn.encoder import Encoder, device, padded_batches
from mlcore.nn.optimizer import Optimizer, half_precision, narrowness, seeded, tuned_weights
from mlcore.progress import Progress

_ENCODER_RATE, _HEAD_RATE = 6e-5, 5e-4
_MASKED_SHARE = 0.15
# Of the tokens to guess, these shares are replaced by the mask and by another token. The rest stay.
_HIDDEN, _SWAPPED = 0.8, 0.1
_EPOCHS = 3
_MOST_TOKENS = {"cpu": 150_000, "cuda": 20_000_000}
_TOKENS_PER_STEP = {"cpu": 512, "cuda": 4096}
_LEAST_TOKENS_IN_A_SENTENCE = 4


def adapt(encoder: Encoder, sentences: Iterable[str], seed: int, progress: Progress) -> None:
    """Train in place."""
    random, where = np.random.default_rng(seed), device()
    pieces = _sample(encoder, list(dict.fromkeys(sentences)), random)
    if not pieces:
        return
    # Guessing among the tokens that occur costs a fraction of guessing among all that the encoder knows.
    occurring = torch.from_numpy(np.unique(np.concatenate(pieces))).to(where)
    special = torch.tensor(encoder.tokenizer.all_special_ids, device=where)
    batches = list(padded_batches(pieces, encoder.padding, _TOKENS_PER_STEP[where.type]))
    order = np.concatenate([random.permutation(len(batches)) for _ in range(_EPOCHS)])
    order = order[: _MOST_TOKENS[where.type] // _TOKENS_PER_STEP[where.type]]
    with seeded(seed):
        model = _guesser(encoder, occurring)
        optimizer = Optimizer(_rates(model), len(order))
        for at in order:
            progress("Adapting the encoder to the reports", optimizer.share_done)
            ids, mask = (part.to(where) for part in batches[at][1:])
            is_asked = (
                (torch.rand(ids.shape, device=where) < _MASKED_SHARE) & ~torch.isin(ids, special) & mask
            )
            shown = torch.where(is_asked, _disguised(ids, occurring, encoder.tokenizer.mask_token_id), ids)
            with half_precision(where):
                logits = model(input_ids=shown, attention_mask=mask.long()).logits[is_asked]
            answers = torch.searchsorted(occurring, ids[is_asked])
            loss = torch.nn.functional.cross_entropy(logits.float(), answers, reduction="sum")
            optimizer.step(loss / max(1, len(answers)))
    # The language model has no pooler.
    encoder.network.load_state_dict(model.base_model.state_dict(), strict=False)


def _sample(encoder: Encoder, sentences: Sequence[str], random: np.random.Generator) -> list[list[int]]:
    most = _MOST_TOKENS[device().type]
    drawn = random.permutation(len(sentences))[: most // _LEAST_TOKENS_IN_A_SENTENCE]
    pieces = [piece for cut in encoder.pieces([sentences[at] for at in drawn]) for piece in cut]
    return pieces[: np.searchsorted(np.cumsum([len(piece) for piece in pieces]), most)]


def _guesser(encoder: Encoder, occurring: torch.Tensor) -> Any:
    """The encoder under its checkpoint's language-model head, or under a new one if that has none."""
    name = encoder.network.name_or_path
    if encoder.tokenizer.mask_token_id is None:
        raise Refusal(
            f"The encoder '{name}' has no mask token, so it cannot be adapted. "
            "Turn adaptation off, or choose an encoder of the BERT family."
        )
    model = AutoModelForMaskedLM.from_pretrained(name, dtype=torch.float32, local_files_only=True)
    output = model.to(occurring.device).get_output_embeddings()
    output.weight = torch.nn.Parameter(output.weight[occurring].detach(), requires_grad=False)
    if output.bias is not None:
        output.bias = torch.nn.Parameter(output.bias[occurring].detach())
    return model.train()


def _rates(model: Any) -> list[dict[str, Any]]:
    body = tuned_weights(model.base_model)
    in_body = set(body)
    head = [weight for weight in model.parameters() if weight.requires_grad and weight not in in_body]
    return [{"params": body, "lr": _ENCODER_RATE * narrowness(model)}, {"params": head, "lr": _HEAD_RATE}]


def _disguised(ids: torch.Tensor, occurring: torch.Tensor, mask_token: int) -> torch.Tensor:
    lot = torch.rand(ids.shape, device=ids.device)
    others = occurring[torch.randint_like(ids, len(occurring))]
    return torch.where(lot < _HIDDEN, mask_token, torch.where(lot < _HIDDEN + _SWAPPED, others, ids))
