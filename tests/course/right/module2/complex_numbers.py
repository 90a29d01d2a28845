"""Complex exponentials, extra buffers, and results that are not contiguous."""

import numpy as np
import torch
from torch import nn


def turns(positions, d_model, base):
    frequencies = np.power(float(base), -np.arange(0, d_model, 2) / d_model)
    return np.exp(1j * np.multiply.outer(positions, frequencies))


def get_sinusoidal_encoding(max_len, d_model, base=10000.0):
    sine_then_cosine = 1j * turns(np.arange(max_len), d_model, base).conj()
    return sine_then_cosine.view(np.float64)[:, :d_model]


class SinusoidalPositionalEncoding(nn.Module):
    def __init__(self, d_model, max_len=5000, dropout=0.1):
        super().__init__()
        table = torch.tensor(get_sinusoidal_encoding(max_len, d_model), dtype=torch.float32)
        self.register_buffer("positions", torch.arange(max_len))
        self.register_buffer("pe", table.T.contiguous().T[None])
        self.drop = nn.Sequential(nn.Dropout(dropout))

    def forward(self, x, offset=0):
        if x.shape[1] > len(self.positions) - offset:
            raise ValueError("too long")
        rows = self.pe[0, self.positions.narrow(0, offset, x.shape[1])]
        return self.drop.forward(x.transpose(0, 1) + rows[:, None]).transpose(0, 1)


def shift_matrix(k, d_model, base=10000.0):
    turn = turns(k, d_model, base)
    quarter = np.array([[0.0, -1.0], [1.0, 0.0]])
    return (np.kron(np.diag(turn.real), np.eye(2)) + np.kron(np.diag(turn.imag), quarter)).T
