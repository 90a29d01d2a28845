"""grid_sample in float64, and the sinusoidal module's own dropout in place of a second one."""

import torch
import torch.nn.functional as F
from torch import nn

from module2_sinusoidal import SinusoidalPositionalEncoding


class LearnedPositionalEmbedding(nn.Module):
    def __init__(self, max_len, d_model):
        super().__init__()
        self.position_embedding = nn.Embedding(max_len, d_model)
        self.register_buffer("position_ids", torch.arange(max_len)[None])

    def forward(self, x, offset=0):
        batch, length, _ = x.shape
        if offset + length - 1 >= self.position_embedding.num_embeddings:
            raise ValueError("too long")
        positions = self.position_ids[:, offset : offset + length].expand(batch, -1)
        return self.position_embedding(positions).add_(x)


def resample(rows, old_grid, new_grid, corners):
    picture = rows.double().reshape(1, *old_grid, -1).permute(0, 3, 1, 2)
    identity = torch.eye(2, 3, dtype=torch.float64)[None]
    grid = F.affine_grid(identity, [1, 1, *new_grid], align_corners=corners)
    resized = F.grid_sample(picture, grid, padding_mode="border", align_corners=corners)
    return resized[0].flatten(1).T.to(rows.dtype)


def interpolate_positions(table, new_len):
    return resample(table, (1, len(table)), (1, new_len), corners=True)


def interpolate_patch_grid(table, old_grid, new_grid):
    return torch.vstack([table[0], resample(table[1:], old_grid, new_grid, corners=False)])


def score_terms(content, position, w_q, w_k):
    both = torch.cat([content, position]).double()
    scores = (both @ (w_q.double() @ w_k.double().T) @ both.T).to(content.dtype)
    return tuple(block for half in scores.chunk(2) for block in half.chunk(2, dim=1))


class TransformerEmbedding(nn.Module):
    def __init__(self, vocab_size, d_model, max_len=5000, pos_encoding="sinusoidal", dropout=0.1):
        super().__init__()
        self.token_embedding = nn.Embedding(vocab_size, d_model)
        match pos_encoding:
            case "sinusoidal":
                self.pos_encoding = SinusoidalPositionalEncoding(d_model, max_len, dropout)
                self.last = nn.Identity()
            case "learned":
                self.pos_encoding = LearnedPositionalEmbedding(max_len, d_model)
                self.last = nn.Dropout(dropout)
            case _:
                raise ValueError(pos_encoding)

    def forward(self, token_ids):
        tokens = self.token_embedding(token_ids)
        return self.last(self.pos_encoding(tokens * tokens.shape[-1] ** 0.5))
