"""Token classification for nested entities.

Each word is classified, for each channel, as a first word, a last word and an inner word. A stretch of words
scores by those three, and by a small network that sees its two ends together and so pairs them.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate, chain

import torch
from torch import Tensor, nn

from mlcore.extract.passages import Passage
from mlcore.extract.transformer.grid import Grid
from mlcore.nn.encoder import TOKENS_PER_BATCH, Encoder, padded_batches
from mlcore.nn.optimizer import half_precision

FIRST, LAST, INNER = ROLES = range(3)
_PAIR_SIZE, _DROPOUT = 192, 0.1
# Few words have a role, and a network that starts by knowing so learns the rest sooner.
_RARE = -3.0
_IMPOSSIBLE = -1e4


class SpanHead(nn.Module):
    def __init__(self, hidden: int, grid: Grid) -> None:
        super().__init__()
        self.grid = grid
        self.dropout = nn.Dropout(_DROPOUT)
        self.roles = nn.Linear(hidden, len(ROLES) * grid.channels)
        self.sides = nn.Linear(hidden, len(ROLES) * _PAIR_SIZE)
        self.widths = nn.Parameter(torch.zeros(grid.width, _PAIR_SIZE))
        self.pairs = nn.Linear(_PAIR_SIZE, grid.channels)
        nn.init.zeros_(self.roles.weight)
        nn.init.constant_(self.roles.bias, _RARE)

    def forward(self, words: Tensor, lengths: Sequence[int]) -> tuple[Tensor, Tensor]:
        """For the words of some passages, end to end: logits of the grid, and of roles by channel."""
        words = self.dropout(nn.functional.layer_norm(words, words.shape[1:]))
        roles = self.roles(words).unflatten(1, (len(ROLES), -1))
        sides = self.sides(words).unflatten(1, (len(ROLES), -1))
        reach = torch.arange(min(self.grid.width, max(lengths)), device=words.device)
        last = (torch.arange(len(words), device=words.device)[:, None] + reach).clamp(max=len(words) - 1)

        def along(values: Tensor) -> Tensor:
            return nn.functional.embedding(last, values)

        mean = along(sides[:, INNER]).cumsum(dim=1) / (reach + 1)[:, None]
        pair = sides[:, None, FIRST] + along(sides[:, LAST]) + mean + self.widths[: len(reach)]
        fit = nn.functional.logsigmoid(roles)
        bounds = fit[:, None, FIRST] + along(fit[:, LAST]) + along(fit[:, INNER]).cummin(dim=1).values
        room = torch.cat([torch.arange(length, 0, -1) for length in lengths]).to(words.device)
        cells = self.pairs(nn.functional.gelu(pair)) + bounds
        return cells.masked_fill((reach >= room[:, None])[..., None], _IMPOSSIBLE), roles


def word_vectors(encoder: Encoder, passages: Sequence[Passage]) -> Tensor:
    """The mean of each word's tokens. A passage too long for the encoder is read in overlapping pieces."""
    cut, device = encoder.placed_pieces([passage.text for passage in passages]), encoder.network.device
    pieces = [piece.ids for piece in chain(*cut)]
    tokens: dict[int, Tensor] = {}
    with half_precision(device):
        for chosen, ids, mask in padded_batches(pieces, encoder.padding, TOKENS_PER_BATCH[device.type]):
            read = encoder.network(input_ids=ids.to(device), attention_mask=mask.to(device).long())
            tokens.update(zip(chosen.tolist(), read.last_hidden_state.float(), strict=True))
    table = torch.cat([tokens[number][: len(piece)] for number, piece in enumerate(pieces)])
    bags: list[list[int]] = []
    row = 0
    for passage, own in zip(passages, cut, strict=True):
        origin, before = passage.words[0][0], len(bags)
        starts, ends = zip(*passage.words, strict=True)
        bags += [[] for _ in passage.words]
        for start, end in chain.from_iterable(piece.ranges for piece in own):
            for word in range(bisect_right(ends, origin + start), bisect_left(starts, origin + end)):
                bags[before + word].append(row)
            row += 1
    rows = torch.tensor(list(chain(*bags)), dtype=torch.long, device=device)
    offsets = torch.tensor([0, *accumulate(map(len, bags[:-1]))], device=device)
    return nn.functional.embedding_bag(rows, table, offsets)
