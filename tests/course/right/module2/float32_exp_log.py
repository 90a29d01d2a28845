"""Every angle in float32, through exp and log."""

import math

import torch
import torch.nn.functional as F
from torch import nn


def frequencies(d_model, base):
    return torch.exp(torch.arange(0, d_model, 2).float() * (-math.log(base) / d_model))


def float32_table(max_len, d_model, base):
    angles = torch.arange(max_len).float().unsqueeze(1) * frequencies(d_model, base)
    table = torch.zeros(max_len, d_model)
    table[:, ::2] = angles.sin()
    table[:, 1::2] = angles.cos()[:, : d_model // 2]
    return table


def get_sinusoidal_encoding(max_len, d_model, base=10000.0):
    return float32_table(max_len, d_model, base).double().numpy()


class SinusoidalPositionalEncoding(nn.Module):
    def __init__(self, d_model, max_len=5000, dropout=0.1):
        super().__init__()
        self.rate = dropout
        self.register_buffer("pe", float32_table(max_len, d_model, 10000.0).unsqueeze(0))

    def forward(self, x, offset=0):
        rows = self.pe[:, offset : offset + x.size(1)]
        if rows.size(1) != x.size(1):
            raise ValueError("too long")
        return F.dropout(x + rows.detach(), self.rate, self.training, inplace=True)


def shift_matrix(k, d_model, base=10000.0):
    angles = k * frequencies(d_model, base)
    blocks = torch.stack([angles.cos(), angles.sin(), -angles.sin(), angles.cos()], dim=1)
    return torch.block_diag(*blocks.view(-1, 2, 2)).double().numpy()
