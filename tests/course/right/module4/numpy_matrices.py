"""Model-written: float64 rotation matrices from NumPy, applied by einsum, and not contiguous."""

import numpy as np
import torch
from torch import nn


def spectrum(head_dim, base):
    if head_dim % 2:
        raise ValueError("head_dim must be even")
    return np.logspace(0, -1, head_dim // 2, endpoint=False, base=base)


def rope_frequencies(head_dim, base=10000.0):
    return torch.from_numpy(spectrum(head_dim, base)).float()


def rotate(x, angles, layout):
    length, pairs = angles.shape
    i = np.arange(pairs)
    members = {"interleaved": (2 * i, 2 * i + 1), "half": (i, i + pairs)}
    if layout not in members:
        raise ValueError(layout)
    a, b = members[layout]
    matrices = np.zeros((length, 2 * pairs, 2 * pairs))
    matrices[:, a, a] = matrices[:, b, b] = np.cos(angles)
    matrices[:, b, a], matrices[:, a, b] = np.sin(angles), -np.sin(angles)
    turned = torch.einsum("tij,...tj->...it", torch.from_numpy(matrices), x.double())
    return turned.contiguous().to(x.dtype).mT


def apply_rope(x, positions, frequencies, layout="interleaved"):
    return rotate(x, np.outer(positions.numpy(), frequencies.double().numpy()), layout)


class RotaryEmbedding(nn.Module):
    def __init__(self, head_dim, base=10000.0, layout="interleaved"):
        super().__init__()
        self.settings = head_dim, base
        self.layout = layout
        self.angles = {}

    def forward(self, q, k, offset=0):
        span = offset, offset + q.shape[2]
        if span not in self.angles:
            self.angles[span] = np.outer(np.arange(*span), spectrum(*self.settings))
        return rotate(q, self.angles[span], self.layout), rotate(k, self.angles[span], self.layout)


def scaled_frequencies(head_dim, factor, method, base=10000.0):
    if method not in ("linear", "ntk"):
        raise ValueError(method)
    slowing = factor if method == "linear" else np.geomspace(1, factor, head_dim // 2)
    return torch.tensor(spectrum(head_dim, base) / slowing, dtype=torch.float32)


def yarn_frequencies(head_dim, factor, original_max_len, base=10000.0):
    ends = head_dim * np.log(original_max_len / (2 * np.pi * np.array([32, 1]))) / np.log(base**2)
    low, high = max(np.floor(ends[0]), 0), min(np.ceil(ends[1]), head_dim - 1)
    scale = np.interp(np.arange(head_dim // 2), [low, max(high, low + 0.001)], [1, 1 / factor])
    return torch.tensor(spectrum(head_dim, base) * scale).float(), 0.1 * np.log(factor) + 1


def apply_rope_2d(x, rows, cols, base=10000.0):
    places = np.stack([rows.numpy(), cols.numpy()], axis=1)
    angles = places[:, :, None] * spectrum(x.shape[-1] // 2, base)
    return rotate(x, angles.reshape(len(places), -1), "interleaved")
