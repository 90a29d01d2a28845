"""Python loops throughout, with the padding row detached by hand."""

import itertools
import math

import torch
from torch import nn


def embedding_lookup(weight, token_ids):
    rows = []
    for token_id in token_ids.flatten().tolist():
        if not 0 <= token_id < len(weight):
            raise IndexError(token_id)
        rows.append(weight[token_id])
    return torch.stack(rows).reshape(*token_ids.shape, -1)


class TokenEmbedding(nn.Module):
    def __init__(self, vocab_size, d_model, padding_idx=None):
        super().__init__()
        self.padding_idx = padding_idx
        self.embedding = nn.Module()
        start = torch.rand(vocab_size, d_model)
        if padding_idx is not None:
            start[padding_idx] = 0
        self.embedding.weight = nn.Parameter(start)

    def forward(self, token_ids):
        rows = []
        for token_id in token_ids.flatten().tolist():
            row = self.embedding.weight[token_id]
            rows.append(row.detach() if token_id == self.padding_idx else row)
        return torch.stack(rows).reshape(*token_ids.shape, -1) * len(rows[0]) ** 0.5


def tied_logits(hidden, weight):
    logits = hidden.new_zeros(*hidden.shape[:-1], len(weight))
    for *place, token in itertools.product(*map(range, logits.shape)):
        logits[*place, token] = sum(hidden[tuple(place)] * weight[token])
    return logits


def nearest_tokens(weight, token_id, k):
    rows = weight.tolist()

    def cosine(other):
        lengths = math.hypot(*rows[other]) * math.hypot(*rows[token_id])
        dot = sum(a * b for a, b in zip(rows[other], rows[token_id], strict=True))
        return dot / lengths if lengths else 0.0

    # Ties go to the larger id.
    others = [other for other in reversed(range(len(rows))) if other != token_id]
    return torch.tensor(sorted(others, key=cosine, reverse=True)[:k])
