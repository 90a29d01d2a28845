"""Early returns of the input itself, float32 indices with lerp, and a named tuple."""

from collections import namedtuple

import torch
import torch.nn.functional as F
from torch import nn

from module1_embeddings import embedding_lookup
from module2_sinusoidal import get_sinusoidal_encoding

Terms = namedtuple("Terms", "cc cp pc pp")


class LearnedPositionalEmbedding(nn.Module):
    def __init__(self, max_len, d_model):
        super().__init__()
        self.position_embedding = nn.Embedding(max_len, d_model)

    def forward(self, x, offset=0):
        try:
            return x + self.position_embedding(torch.arange(x.shape[1]) + offset)
        except IndexError as error:
            raise ValueError("too long") from error


def interpolate_positions(table, new_len):
    if new_len == len(table):
        return table
    indices = torch.linspace(0, 1, new_len) * (len(table) - 1)
    low = indices.long().clamp(max=len(table) - 2)
    return table[low].lerp(table[low + 1], (indices - low)[:, None].to(table.dtype))


def interpolate_patch_grid(table, old_grid, new_grid):
    if old_grid == new_grid:
        return table
    patches = table[1:].reshape(*old_grid, -1)
    for size in new_grid:  # one axis at a time, each in turn moved to the end
        patches = F.interpolate(patches.permute(1, 2, 0), size, mode="linear").transpose(1, 2)
    return torch.cat([table[:1], patches.flatten(0, 1)])


def score_terms(content, position, w_q, w_k):
    def score(queries, keys):
        return F.linear(queries @ w_q, keys @ w_k)

    cc, cp, pc = score(content, content), score(content, position), score(position, content)
    return Terms(cc, cp, pc, score(content + position, content + position) - cc - cp - pc)


class FixedPositions(nn.Module):
    def __init__(self, max_len, d_model):
        super().__init__()
        self.table = get_sinusoidal_encoding(max_len, d_model)

    def forward(self, x):
        if x.shape[1] > len(self.table):
            raise ValueError("too long")
        return x + x.new_tensor(self.table[: x.shape[1]])


class TransformerEmbedding(nn.Module):
    def __init__(self, vocab_size, d_model, max_len=5000, pos_encoding="sinusoidal", dropout=0.1):
        super().__init__()
        kinds = {"sinusoidal": FixedPositions, "learned": LearnedPositionalEmbedding}
        if pos_encoding not in kinds:
            raise ValueError(pos_encoding)
        self.token_embedding = nn.Embedding(vocab_size, d_model)
        self.pos_encoding = kinds[pos_encoding](max_len, d_model)
        self.dropout = nn.Dropout(dropout) if dropout else nn.Identity()

    def forward(self, token_ids):
        table = self.token_embedding.weight
        tokens = embedding_lookup(table * table.shape[1] ** 0.5, token_ids)
        return self.dropout(self.pos_encoding(tokens))
