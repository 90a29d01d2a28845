"""Python loops over every element, with dropout written out."""

import math

import numpy as np
import torch
from torch import nn


def get_sinusoidal_encoding(max_len, d_model, base=10000.0):
    table = np.empty((max_len, d_model))
    for position in range(max_len):
        for column in range(d_model):
            wave = np.cos if column % 2 else np.sin
            table[position, column] = wave(position / base ** (2 * (column // 2) / d_model))
    return table


class SinusoidalPositionalEncoding(nn.Module):
    def __init__(self, d_model, max_len=5000, dropout=0.1):
        super().__init__()
        self.rate = dropout
        pe = torch.zeros(1, max_len, d_model)
        for position in range(max_len):
            for column in range(d_model):
                wave = math.cos if column % 2 else math.sin
                pe[0, position, column] = wave(position / 1e4 ** (column // 2 * 2 / d_model))
        self.register_buffer("pe", pe)

    def forward(self, x, offset=0):
        result = x.clone()
        for sample in range(x.size(0)):
            for step in range(x.size(1)):
                if offset + step >= self.pe.size(1):
                    raise ValueError("too long")
                result[sample, step] += self.pe[0, offset + step]
        if self.training:
            result = result * (torch.rand_like(result) >= self.rate) / (1 - self.rate)
        return result


def shift_matrix(k, d_model, base=10000.0):
    matrix = np.eye(d_model)
    step = np.zeros((d_model, d_model))
    for i in range(0, d_model, 2):
        angle = math.copysign(base ** (-i / d_model), k)
        cos, sin = math.cos(angle), math.sin(angle)
        step[i : i + 2, i : i + 2] = [[cos, sin], [-sin, cos]]
    for _ in range(abs(k)):
        matrix = step @ matrix
    return matrix
