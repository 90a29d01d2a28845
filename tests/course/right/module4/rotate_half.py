"""Model-written: x * cos + partner * sin in the dtype of x, with a cache that doubles in size."""

import math

import torch
from torch import nn


def rope_frequencies(head_dim, base=10000.0):
    if head_dim % 2 == 1:
        raise ValueError("head_dim must be even")
    return 1.0 / base ** (torch.arange(head_dim // 2) / (head_dim / 2))


def tables(positions, frequencies, layout):
    if layout not in {"interleaved", "half"}:
        raise ValueError(layout)
    angles = positions.float()[:, None] @ frequencies.float()[None]
    angles = angles.repeat(1, 2) if layout == "half" else angles.repeat_interleave(2, 1)
    return angles.cos(), angles.sin()


def combine(x, cos, sin, layout):
    if layout == "half":
        a, b = x.chunk(2, -1)
        partner = torch.cat((-b, a), -1)
    else:
        partner = torch.stack((-x[..., 1::2], x[..., ::2]), -1).flatten(-2)
    return x * cos.to(x.dtype) + partner * sin.to(x.dtype)


def apply_rope(x, positions, frequencies, layout="interleaved"):
    return combine(x, *tables(positions, frequencies, layout), layout)


class RotaryEmbedding(nn.Module):
    def __init__(self, head_dim, base=10000.0, layout="interleaved"):
        super().__init__()
        self.layout = layout
        self.inv_freq = rope_frequencies(head_dim, base)
        self.fill(16)

    def fill(self, length):
        cos, sin = tables(torch.arange(length), self.inv_freq, self.layout)
        self.register_buffer("cos", cos, persistent=False)
        self.register_buffer("sin", sin, persistent=False)

    def forward(self, q, k, offset=0):
        end = offset + q.shape[-2]
        if end > len(self.cos):
            self.fill(2 * end)
        cos, sin = self.cos[offset:end], self.sin[offset:end]
        return combine(q, cos, sin, self.layout), combine(k, cos, sin, self.layout)


def scaled_frequencies(head_dim, factor, method, base=10000.0):
    match method:
        case "linear":
            return rope_frequencies(head_dim, base).div_(factor)
        case "ntk":
            return rope_frequencies(head_dim, base * factor ** (1 + 2 / (head_dim - 2)))
    raise ValueError(method)


def yarn_frequencies(head_dim, factor, original_max_len, base=10000.0):
    def pair(turns):
        return head_dim * math.log2(original_max_len / (turns * 2 * math.pi)) / math.log2(base**2)

    low, high = max(math.floor(pair(32)), 0), min(math.ceil(pair(1)), head_dim - 1)
    if low == high:
        high += 0.001
    kept = 1 - torch.clamp((torch.arange(head_dim // 2) - low) / (high - low), 0, 1)
    plain = rope_frequencies(head_dim, base)
    return plain / factor * (1 - kept) + plain * kept, 0.1 * math.log(factor) + 1.0


def apply_rope_2d(x, rows, cols, base=10000.0):
    frequencies = rope_frequencies(x.size(-1) // 2, base)
    by_axis = [tables(positions, frequencies, "interleaved") for positions in (rows, cols)]
    cos, sin = (torch.cat(parts, -1) for parts in zip(*by_axis, strict=True))
    return combine(x, cos, sin, "interleaved")
