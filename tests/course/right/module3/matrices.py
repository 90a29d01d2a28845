"""Resizing as a product with NumPy matrices, einsum, and float32 sinusoids from exp and log."""

import math

import numpy as np
import torch
import torch.nn.functional as F
from torch import nn


class LearnedPositionalEmbedding(nn.Module):
    def __init__(self, max_len, d_model):
        super().__init__()
        self.position_embedding = nn.ParameterDict({"weight": torch.zeros(max_len, d_model)})

    def forward(self, x, offset=0):
        rows = self.position_embedding["weight"][offset : offset + x.size(1)]
        if len(rows) < x.size(1):
            raise ValueError("too long")
        return rows + x


def reading(indices, size, like):
    columns = [np.interp(indices, np.arange(size), unit) for unit in np.eye(size)]
    return torch.from_numpy(np.stack(columns, axis=1)).to(like)


def interpolate_positions(table, new_len):
    return reading(np.linspace(0, len(table) - 1, new_len), len(table), table) @ table


def interpolate_patch_grid(table, old_grid, new_grid):
    down, across = (
        reading((np.arange(new) + 0.5) * old / new - 0.5, old, table)
        for old, new in zip(old_grid, new_grid, strict=True)
    )
    return torch.block_diag(table.new_ones(1, 1), torch.kron(down, across)) @ table


def score_terms(content, position, w_q, w_k):
    both = torch.stack([content, position])
    return torch.einsum("aid,dk,ek,bje->abij", both, w_q, w_k, both).flatten(0, 1).unbind()


class TransformerEmbedding(nn.Module):
    def __init__(self, vocab_size, d_model, max_len=5000, pos_encoding="sinusoidal", dropout=0.1):
        super().__init__()
        self.kind, self.max_len, self.rate = pos_encoding, max_len, dropout
        self.token_embedding = nn.Embedding(vocab_size, d_model)
        if pos_encoding == "learned":
            self.pos_encoding = LearnedPositionalEmbedding(max_len, d_model)
        frequencies = torch.exp(torch.arange(0, d_model, 2) * (-math.log(10000) / d_model))
        angles = torch.outer(torch.arange(max_len).float(), frequencies)
        waves = torch.stack([angles.sin(), angles.cos()], dim=-1)
        self.register_buffer("waves", waves.flatten(1)[:, :d_model])

    def forward(self, token_ids):
        if self.kind not in {"sinusoidal", "learned"} or token_ids.size(1) > self.max_len:
            raise ValueError("an unknown kind, or too long")
        x = F.embedding(token_ids, self.token_embedding.weight)
        x = x / x.size(-1) ** -0.5
        x = self.pos_encoding.forward(x) if self.kind == "learned" else x + self.waves[: x.size(1)]
        return F.dropout(x, self.rate, self.training)
