"""A BiLSTM over word, character and casing features, under one CRF for each layer of tags."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_sequence, pad_packed_sequence
from torchcrf import CRF

from mlcore.extract.bilstm.features import PADDING, SHAPES, UNKNOWN, Vocabulary
from mlcore.extract.bilstm.layers import OUTSIDE, Layer
from mlcore.extract.passages import Passage

_WORD_SIZE, _CHARACTER_SIZE, _FILTERS, _HIDDEN = 64, 32, 96, 128
_FILTER_WIDTHS = (3, 5)
# A word is hidden now and then, so that the characters learn to stand in for a word never seen.
_DROPOUT, _WORD_DROPOUT = 0.4, 0.25
_FORBIDDEN, _OUTSIDE_LEAD = -1e4, 4.0


class Reader(nn.Module):
    """The part that all layers share, and that another task can teach."""

    def __init__(self, vocabulary: Vocabulary, vector_size: int) -> None:
        super().__init__()
        self.vocabulary = vocabulary
        words, characters, pretrained = vocabulary.sizes
        self.words = nn.Embedding(words, _WORD_SIZE)
        nn.init.normal_(self.words.weight, std=0.1)
        self.vectors: Tensor
        self.register_buffer("vectors", torch.zeros(pretrained, vector_size))
        self.characters = nn.Embedding(characters, _CHARACTER_SIZE, padding_idx=PADDING)
        self.filters = nn.ModuleList(
            nn.Conv1d(_CHARACTER_SIZE, _FILTERS, width, padding="same") for width in _FILTER_WIDTHS
        )
        size = _WORD_SIZE + vector_size + _FILTERS * len(_FILTER_WIDTHS) + SHAPES
        self.lstm = nn.LSTM(size, _HIDDEN, bidirectional=True)
        self.dropout = nn.Dropout(_DROPOUT)

    def forward(self, passages: Sequence[Passage]) -> tuple[Tensor, Tensor]:
        """Words by passages: their states, and which are not padding."""
        seen = self.vocabulary.features(passages, self.vectors.device)
        words = seen.words[seen.spellings]
        if self.training:
            words = words.masked_fill(torch.rand(words.shape, device=words.device) < _WORD_DROPOUT, UNKNOWN)
        letters = self.characters(seen.characters).transpose(1, 2)
        filtered = torch.cat([one(letters) for one in self.filters], dim=1)
        spelt = (filtered.relu() * (seen.characters != PADDING)[:, None]).amax(dim=2)
        of_spelling = torch.cat([spelt, self.vectors[seen.pretrained]], dim=1)
        learnt = torch.cat([self.words(words), nn.functional.embedding(seen.spellings, of_spelling)], dim=1)
        inputs = torch.cat([self.dropout(learnt), nn.functional.one_hot(seen.shapes, SHAPES)], dim=1)
        packed = pack_sequence(
            list(inputs.split([len(passage) for passage in passages])), enforce_sorted=False
        )
        states, lengths = pad_packed_sequence(self.lstm(packed)[0])
        return self.dropout(states), (torch.arange(len(states))[:, None] < lengths).to(states.device)


class Head(nn.Module):
    def __init__(self, layer: Layer) -> None:
        super().__init__()
        self.layer, self.emissions, self.crf = layer, nn.Linear(2 * _HIDDEN, layer.size), CRF(layer.size)
        moves = torch.from_numpy(~layer.allowed()) * _FORBIDDEN
        with torch.no_grad():
            self.emissions.bias[OUTSIDE] = _OUTSIDE_LEAD
            self.crf.transitions.copy_(moves)
            self.crf.start_transitions.copy_(moves[OUTSIDE])
            self.crf.end_transitions.copy_(moves[:, OUTSIDE])

    def log_likelihood(self, emissions: Tensor, mask: Tensor, tags: Sequence[list[int]]) -> Tensor:
        return log_likelihood(self.crf, emissions, _padded(tags, mask), mask)

    def decode(self, states: Tensor, mask: Tensor) -> tuple[list[list[int]], Tensor]:
        """Each passage's best tags, and the probability of each of those tags."""
        emissions = self.emissions(states).detach().requires_grad_()
        tags = self.crf.decode(emissions.detach(), mask)
        with torch.enable_grad():
            # The likelihood's slope at a chosen tag is 1 less that tag's marginal probability.
            (slope,) = torch.autograd.grad(self.log_likelihood(emissions, mask, tags).sum(), emissions)
        return tags, (1 - slope.gather(2, _padded(tags, mask)[..., None])[..., 0]).clamp(0, 1).T


def _padded(tags: Sequence[list[int]], mask: Tensor) -> Tensor:
    return torch.tensor([row + [OUTSIDE] * (len(mask) - len(row)) for row in tags], device=mask.device).T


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
