"""A cosine as a shifted sine, caches, float64 inside, and a matrix exponential."""

from functools import cache

import numpy as np
import torch
from torch import nn


@cache
def get_sinusoidal_encoding(max_len, d_model, base=10000.0):
    def value(position, column):
        return np.sin(position * base ** ((column % 2 - column) / d_model) + column % 2 * np.pi / 2)

    return np.fromfunction(value, (max_len, d_model))


class SinusoidalPositionalEncoding(nn.Module):
    def __init__(self, d_model, max_len=5000, dropout=0.1):
        super().__init__()
        self.exact = torch.tensor(get_sinusoidal_encoding(max_len, d_model))
        self.register_buffer("pe", self.exact.float()[None])
        self.keep = 1 - dropout
        self.slices = {}

    def forward(self, x, offset=0):
        span = offset, offset + x.shape[-2]
        if span[1] > len(self.exact):
            raise ValueError("too long")
        total = x.double() + self.slices.setdefault(span, self.exact[slice(*span)])
        if self.training:
            total = total * torch.empty_like(total).bernoulli_(self.keep) / self.keep
        return total.to(x.dtype)


def shift_matrix(k, d_model, base=10000.0):
    above = np.zeros(d_model - 1)
    above[::2] = np.logspace(0, -1, d_model // 2, endpoint=False, base=base)
    generator = torch.from_numpy(np.diag(above, 1) - np.diag(above, -1))
    return torch.linalg.matrix_exp(k * generator).numpy()
