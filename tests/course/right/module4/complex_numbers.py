"""Model-written: a pair is a complex number, and float32 frequencies come from exp and log."""

import math

import torch
from torch import nn


def rope_frequencies(head_dim, base=10000.0):
    if head_dim & 1:
        raise ValueError("head_dim must be even")
    return torch.exp(torch.arange(0, head_dim, 2).float() * (-math.log(base) / head_dim))


def apply_rope(x, positions, frequencies, layout="interleaved"):
    angles = positions[:, None].float() * frequencies.detach().float()
    turns = torch.polar(torch.ones_like(angles), angles)
    if layout == "interleaved":
        pairs = torch.view_as_complex(x.float().contiguous().unflatten(-1, (-1, 2)))
        return torch.view_as_real(pairs * turns).flatten(-2).type_as(x)
    if layout == "half":
        turned = torch.complex(*x.float().chunk(2, -1)) * turns
        return torch.cat([turned.real, turned.imag], -1).type_as(x)
    raise ValueError(layout)


class RotaryEmbedding(nn.Module):
    def __init__(self, head_dim, base=10000.0, layout="interleaved"):
        super().__init__()
        self.register_buffer("inv_freq", rope_frequencies(head_dim, base))
        self.layout = layout

    def forward(self, q, k, offset=0):
        positions = torch.arange(q.shape[2]) + offset
        return apply_rope(torch.stack([q, k]), positions, self.inv_freq, self.layout).unbind()


def scaled_frequencies(head_dim, factor, method, base=10000.0):
    powers = {"linear": torch.ones(head_dim // 2), "ntk": torch.linspace(0, 1, head_dim // 2)}
    if method not in powers:
        raise ValueError(method)
    return rope_frequencies(head_dim, base) * torch.exp(-math.log(factor) * powers[method])


def yarn_frequencies(head_dim, factor, original_max_len, base=10000.0):
    turns = torch.tensor([32.0, 1.0])
    ends = head_dim * (original_max_len / (2 * torch.pi * turns)).log() / (2 * math.log(base))
    low, high = ends[0].floor().clamp(min=0), ends[1].ceil().clamp(max=head_dim - 1)
    ramp = ((torch.arange(head_dim // 2) - low) / (high - low).clamp(min=0.001)).clamp(0, 1)
    plain = rope_frequencies(head_dim, base)
    return torch.lerp(plain, plain / factor, ramp), 1 + 0.1 * torch.tensor(factor).log().item()


def apply_rope_2d(x, rows, cols, base=10000.0):
    frequencies = rope_frequencies(x.shape[-1] // 2, base)
    angles = torch.cat([rows[:, None] * frequencies, cols[:, None] * frequencies], 1)
    turned = torch.complex(x[..., ::2], x[..., 1::2]) * torch.exp(1j * angles)
    return torch.view_as_real(turned).flatten(-2)
