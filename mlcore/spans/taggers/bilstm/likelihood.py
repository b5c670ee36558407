"""A CRF's likelihood by matrix products. The library's sums in log space would take most of the training."""

import torch
from torch import Tensor
from torchcrf import CRF


def log_likelihood(crf: CRF, emissions: Tensor, tags: Tensor, mask: Tensor) -> Tensor:
    """Of each passage's tags. The tensors are words by passages."""
    last = mask.sum(dim=0) - 1, torch.arange(mask.shape[1], device=mask.device)
    score: Tensor = (
        crf.start_transitions[tags[0]]
        + (emissions.gather(2, tags[..., None])[..., 0] * mask).sum(dim=0)
        + (crf.transitions[tags[:-1], tags[1:]] * mask[1:]).sum(dim=0)
        + crf.end_transitions[tags[last]]
    )
    paths = _forward(crf, emissions)
    scales = (paths[:-1].sum(dim=2).log() * mask[1:]).sum(dim=0)
    all_paths: Tensor = scales + (paths[last] @ crf.end_transitions.double().exp()).log()
    return score - all_paths.float()


def _forward(crf: CRF, emissions: Tensor) -> Tensor:
    """The weight of all paths to each tag of each word, over the weight of all paths to the word before."""
    first, *others = emissions.double().exp().unbind()
    moves, paths = crf.transitions.double().exp(), [crf.start_transitions.double().exp() * first]
    for weights in others:
        paths.append(paths[-1] / paths[-1].sum(dim=1, keepdim=True) @ moves * weights)
    return torch.stack(paths)
