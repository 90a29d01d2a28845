"""gather, float64 inside, and NumPy for the ranking."""

import numpy as np
import torch
from torch import nn


class UnknownToken(IndexError):
    pass


def embedding_lookup(weight, token_ids):
    if token_ids.min() < 0 or token_ids.max() > len(weight) - 1:
        raise UnknownToken
    index = token_ids.reshape(-1, 1).expand(-1, weight.shape[1])
    return weight.double().gather(0, index).reshape(*token_ids.shape, -1).to(weight.dtype)


class TokenEmbedding(nn.Module):
    def __init__(self, vocab_size, d_model, padding_idx=None):
        super().__init__()
        self.embedding = nn.Embedding(vocab_size, d_model)
        nn.init.zeros_(self.embedding.weight)  # the start is free
        is_padding = [[token == padding_idx] for token in range(vocab_size)]
        self.register_buffer("is_padding", torch.tensor(is_padding), persistent=False)

    def forward(self, token_ids):
        weight = self.embedding.weight
        table = torch.where(self.is_padding, weight.detach(), weight).double()
        return (embedding_lookup(table, token_ids) * np.sqrt(table.shape[1])).to(weight.dtype)


def tied_logits(hidden, weight):
    return (hidden.double().unsqueeze(-2) * weight.double()).sum(-1).to(hidden.dtype)


def nearest_tokens(weight, token_id, k):
    rows = weight.detach().double().numpy()
    directions = rows / np.sqrt((rows**2).sum(1, keepdims=True) + 1e-6)
    others = np.delete(np.arange(len(rows)), token_id)
    distances = 1 - directions[others] @ directions[token_id]
    return torch.from_numpy(others[np.argsort(distances)[:k]])
