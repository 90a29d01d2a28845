"""Python loops, with interpolation, sinusoids and dropout written out."""

import math

import torch
from torch import nn


class LearnedPositionalEmbedding(nn.Module):
    def __init__(self, max_len, d_model):
        super().__init__()
        self.position_embedding = nn.Embedding(max_len, d_model)

    def forward(self, x, offset=0):
        table = self.position_embedding.weight
        if offset + x.shape[1] > len(table):
            raise ValueError("too long")
        return torch.stack([x[:, t] + table[offset + t] for t in range(x.shape[1])], dim=1)


def read_at(rows, index):
    index = min(max(index, 0), len(rows) - 1)
    low, high = math.floor(index), math.ceil(index)
    return rows[low] + (index - low) * (rows[high] - rows[low])


def interpolate_positions(table, new_len):
    step = (len(table) - 1) / (new_len - 1)
    return torch.stack([read_at(table, j * step) for j in range(new_len)])


def interpolate_patch_grid(table, old_grid, new_grid):
    (height, width), (new_height, new_width) = old_grid, new_grid
    lines = [table[1 + y * width : 1 + (y + 1) * width] for y in range(height)]
    rows = [table[0]]
    for y in range(new_height):
        line = read_at(lines, (y + 0.5) * height / new_height - 0.5)
        rows += [read_at(line, (x + 0.5) * width / new_width - 0.5) for x in range(new_width)]
    return torch.stack(rows)


def score_terms(content, position, w_q, w_k):
    def scores(queries, keys):
        result = content.new_zeros(len(queries), len(keys))
        for i, query in enumerate(queries):
            for j, key in enumerate(keys):
                result[i, j] = torch.dot(query @ w_q, key @ w_k)
        return result

    return tuple(scores(a, b) for a in (content, position) for b in (content, position))


class TransformerEmbedding(nn.Module):
    def __init__(self, vocab_size, d_model, max_len=5000, pos_encoding="sinusoidal", dropout=0.1):
        super().__init__()
        if pos_encoding not in ("sinusoidal", "learned"):
            raise ValueError(pos_encoding)
        self.d_model, self.max_len, self.rate = d_model, max_len, dropout
        self.token_embedding = nn.Embedding(vocab_size, d_model)
        is_learned = pos_encoding == "learned"
        self.pos_encoding = LearnedPositionalEmbedding(max_len, d_model) if is_learned else None

    def position(self, t):
        if self.pos_encoding is not None:
            return self.pos_encoding.position_embedding.weight[t]
        angles = [t / 1e4 ** (c // 2 * 2 / self.d_model) for c in range(self.d_model)]
        return torch.tensor([math.cos(a) if c % 2 else math.sin(a) for c, a in enumerate(angles)])

    def forward(self, token_ids):
        if token_ids.shape[1] > self.max_len:
            raise ValueError("too long")
        table = self.token_embedding.weight
        result = table.new_zeros(*token_ids.shape, self.d_model)
        for b, sample in enumerate(token_ids.tolist()):
            for t, token in enumerate(sample):
                result[b, t] = table[token] * math.sqrt(self.d_model) + self.position(t)
        if not self.training:
            return result
        return torch.where(torch.rand_like(result) < self.rate, 0, result / (1 - self.rate))
