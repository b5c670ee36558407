"""What every network's training shares: a seed, a precision and an optimizer."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from transformers import get_linear_schedule_with_warmup

# An encoder's rate is given for one of MiniLM's width, and falls for wider ones.
_AT_WIDTH = 384


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        yield


def half_precision(device: torch.device) -> torch.autocast:
    """bfloat16 where the hardware has it. Emulated, it is slower than full precision."""
    if device.type == "cuda":
        is_native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        is_native = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.autocast(device.type, torch.bfloat16, enabled=is_native)


def narrowness(encoder: Any) -> float:
    return min(1.0, _AT_WIDTH / int(encoder.config.hidden_size))


def tuned_weights(encoder: Any) -> list[torch.nn.Parameter]:
    # The word table is half of a small encoder's weights, and a batch touches few of its rows.
    encoder.get_input_embeddings().requires_grad_(False)
    return [weight for weight in encoder.parameters() if weight.requires_grad]


class Optimizer:
    """AdamW with clipped gradients, at a rate that rises for a tenth of the steps and then falls."""

    def __init__(self, groups: list[dict[str, Any]], steps: int) -> None:
        self._steps = steps
        self._optimizer = torch.optim.AdamW(groups, fused=True)
        self._schedule = get_linear_schedule_with_warmup(self._optimizer, steps // 10, steps + 1)

    @property
    def share_done(self) -> float:
        return int(self._schedule.last_epoch) / self._steps

    def step(self, loss: torch.Tensor, *, alone: bool = False) -> None:
        """`alone` leaves no gradients in the weights of other optimizers."""
        weights = [weight for group in self._optimizer.param_groups for weight in group["params"]]
        loss.backward(inputs=weights if alone else None)
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        self._optimizer.step()
        self._schedule.step()
        self._optimizer.zero_grad()
