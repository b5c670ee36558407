"""The network on top of the encoder: one head a label, pooled over a report's passages.

Sentence by sentence, each head adds to the logit of the rules, so an untrained network gives the rules'
answers. On whole reports, as in the papers, the heads are on their own.
"""

from contextlib import nullcontext
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from mlcore.annotation import PRESENT_INDEX, LabelEncoder, States
from mlcore.classify.rule_trust import has_terms
from mlcore.classify.sentences import (
    AFFIRMED,
    DENIED,
    HEDGED,
    NEARLY_AFFIRMED,
    NEARLY_HEDGED,
    SILENT,
    STRENGTHS,
)
from mlcore.classify.transformer.passages import Passages
from mlcore.nn.encoder import padded_batches
from mlcore.nn.optimizer import half_precision
from mlcore.scheme import ABSENT, PRESENT, UNCERTAIN

# Before training: the logits of an unmentioned state and of a doubtful one, and the rules' lead.
_UNSEEN, _UNSEEN_WITHOUT_RULES, _DOUBTFUL, _LEAD = -5.0, -3.0, -1.5, 3.0
_STATE_OF = {DENIED: ABSENT, HEDGED: UNCERTAIN, AFFIRMED: PRESENT}


class Heads(nn.Module):
    def __init__(self, label_encoder: LabelEncoder, hidden: int, with_rules: bool) -> None:
        super().__init__()
        self.with_rules = with_rules
        states = [
            (place, state) for place, label in enumerate(label_encoder.labels) for state in label.states
        ]
        names = list(dict.fromkeys(state for _, state in states))
        self.label: Tensor
        self.kind: Tensor
        self.index: Tensor
        self.is_default: Tensor
        for name, values in {
            # For each column: its label, its state's name, its place among the label's states.
            "label": [place for place, _ in states],
            "kind": [names.index(state) for _, state in states],
            "index": [label_encoder.labels[place].states.index(state) for place, state in states],
            "is_default": [label_encoder.labels[place].default == state for place, state in states],
        }.items():
            self.register_buffer(name, torch.tensor(values), persistent=False)
        self.own = nn.Linear(hidden, label_encoder.width)
        # What a sentence means for any label that the rules found in it, by the strength of that mention.
        self.shared = nn.Linear(hidden, len(STRENGTHS) * len(names))
        self.mention_logit = nn.Parameter(_mention_logits(label_encoder, with_rules))
        self.rule_logit = nn.Parameter(torch.full((label_encoder.width,), _LEAD))
        # Added after training, to undo the skew that class weights leave in the probabilities.
        self.offset: Tensor
        self.register_buffer("offset", torch.zeros(label_encoder.width))
        for parameter in (*self.own.parameters(), *self.shared.parameters()):
            nn.init.zeros_(parameter)

    def of_pieces(self, vectors: Tensor, strength: Tensor) -> Tensor:
        strength = strength[:, self.label]
        shared = self.shared(vectors).gather(1, self.kind * len(STRENGTHS) + strength) * (strength != SILENT)
        logits: Tensor = self.own(vectors) + shared + self.mention_logit.gather(0, strength)
        return logits

    def of_reports(self, piece_logits: Tensor, passages: Passages, with_rules: bool) -> Tensor:
        """A state is as likely as the passage that speaks most for it. The default state is the zero."""
        device = piece_logits.device
        pieces = torch.tensor(
            [piece for held in passages.of_report for piece in held], device=device, dtype=torch.long
        )
        counts = torch.tensor([len(held) for held in passages.of_report], device=device, dtype=torch.long)
        held = piece_logits[pieces]
        report = torch.repeat_interleave(counts)[:, None].expand_as(held)
        pooled = held.new_full((len(counts), held.shape[1]), _UNSEEN)
        pooled = pooled.scatter_reduce(0, report, held, "amax", include_self=False)
        if with_rules:
            rules = torch.from_numpy(passages.rules).to(device)[:, self.label]
            pooled = pooled + self.rule_logit * (rules == self.index)
        return pooled * ~self.is_default + self.offset


def _mention_logits(label_encoder: LabelEncoder, with_rules: bool) -> Tensor:
    """Strengths by columns. A mention lifts its own state to even odds, and the rules' answer tips it."""
    logits = np.empty((len(STRENGTHS), label_encoder.width), dtype=np.float32)
    for label, columns, seen in zip(
        label_encoder.labels, label_encoder.columns, has_terms(label_encoder), strict=True
    ):
        logits[:, columns] = _UNSEEN if seen and with_rules else _UNSEEN_WITHOUT_RULES
        if not label.HAS_PRESENCE:
            logits[SILENT + 1 :, columns] = 0
            continue
        logits[[NEARLY_HEDGED, NEARLY_AFFIRMED, HEDGED], columns.start + PRESENT_INDEX] = _DOUBTFUL
        for strength, state in _STATE_OF.items():
            if state in label.states:
                logits[strength, columns.start + label.states.index(state)] = 0
    return torch.from_numpy(logits)


class Network(nn.Module):
    def __init__(self, encoder: Any, heads: Heads, padding: int) -> None:
        super().__init__()
        self.encoder, self.heads, self.padding = encoder, heads, padding

    def forward(self, passages: Passages, most_tokens: int, hide_rules: bool = False) -> Tensor:
        """Reports by columns."""
        with_rules = self.heads.with_rules and not hide_rules
        logits = self.of_pieces(passages.pieces, passages.strength * with_rules, most_tokens)
        return self.heads.of_reports(logits, passages, with_rules)

    def of_pieces(self, pieces: list[list[int]], strength: States, most_tokens: int) -> Tensor:
        """Pieces by columns."""
        device = self.heads.offset.device
        mentions = torch.from_numpy(strength).to(device).long()
        logits = self.heads.offset.new_zeros((len(pieces), len(self.heads.offset)))
        for chosen, ids, mask in padded_batches(pieces, self.padding, most_tokens):
            logits[chosen] = self.heads.of_pieces(
                self._vectors(ids.to(device), mask.to(device)), mentions[chosen]
            )
        return logits

    def vectors(self, pieces: list[list[int]], most_tokens: int) -> Tensor:
        """What the heads would see of each piece, in no set order."""
        device, batches = self.heads.offset.device, padded_batches(pieces, self.padding, most_tokens)
        return torch.cat([self._vectors(ids.to(device), mask.to(device)) for _, ids, mask in batches])

    def _vectors(self, ids: Tensor, mask: Tensor) -> Tensor:
        # A processor scores in eight bits, which take full-precision input.
        with half_precision(ids.device) if ids.is_cuda or torch.is_grad_enabled() else nullcontext():
            tokens: Tensor = self.encoder(input_ids=ids, attention_mask=mask.long()).last_hidden_state
        pooled = tokens.float().masked_fill(~mask[..., None], -torch.inf).amax(dim=1)
        # Encoders differ in scale, and one learning rate must suit them all.
        return nn.functional.layer_norm(pooled, pooled.shape[1:])
