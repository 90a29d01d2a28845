"""Model-written: Python loops and math in float64, with a table that grows row by row."""

import math

import torch
from torch import nn


def rope_frequencies(head_dim, base=10000.0):
    if head_dim % 2:
        raise ValueError("odd head_dim")
    pairs = head_dim // 2
    return torch.tensor([1 / base ** (i / pairs) for i in range(pairs)])


def channels(i, pairs, layout):
    if layout == "interleaved":
        return 2 * i, 2 * i + 1
    if layout == "half":
        return i, i + pairs
    raise ValueError(layout)


def turn(x, table, layout):
    result = x.clone()
    for t, row in enumerate(table):
        for i, (cos, sin) in enumerate(row):
            a, b = channels(i, len(row), layout)
            result[..., t, a] = x[..., t, a] * cos - x[..., t, b] * sin
            result[..., t, b] = x[..., t, a] * sin + x[..., t, b] * cos
    return result


def table_row(position, frequencies):
    return [(math.cos(position * f), math.sin(position * f)) for f in frequencies]


def apply_rope(x, positions, frequencies, layout="interleaved"):
    return turn(x, [table_row(p, frequencies.tolist()) for p in positions.tolist()], layout)


class RotaryEmbedding(nn.Module):
    def __init__(self, head_dim, base=10000.0, layout="interleaved"):
        super().__init__()
        self.head_dim, self.base, self.layout = head_dim, base, layout
        self.table = []

    def forward(self, q, k, offset=0):
        if self.head_dim % 2:
            raise ValueError("odd head_dim")
        frequencies = [self.base ** (-c / self.head_dim) for c in range(0, self.head_dim, 2)]
        end = offset + q.size(2)
        while len(self.table) < end:
            self.table.append(table_row(len(self.table), frequencies))
        return [turn(x, self.table[offset:end], self.layout) for x in (q, k)]


def scaled_frequencies(head_dim, factor, method, base=10000.0):
    if method not in ("linear", "ntk"):
        raise ValueError(method)
    result = rope_frequencies(head_dim, base)
    for i in range(len(result)):
        result[i] /= factor if method == "linear" else factor ** (i / (len(result) - 1))
    return result


def yarn_frequencies(head_dim, factor, original_max_len, base=10000.0):
    fast, slow = (head_dim / 2 * math.log(original_max_len / math.tau / r, base) for r in (32, 1))
    low, high = max(math.floor(fast), 0), min(math.ceil(slow), head_dim - 1)
    result = []
    for i, frequency in enumerate(rope_frequencies(head_dim, base).tolist()):
        if i <= low:
            result.append(frequency)
        elif i >= high:
            result.append(frequency / factor)
        else:
            result.append(frequency * ((high - i) + (i - low) / factor) / (high - low))
    return torch.tensor(result), 1 if factor <= 1 else 1 + math.log(factor) / 10


def apply_rope_2d(x, rows, cols, base=10000.0):
    frequencies = rope_frequencies(x.shape[-1] // 2, base).tolist()
    places = zip(rows.tolist(), cols.tolist(), strict=True)
    table = [table_row(row, frequencies) + table_row(col, frequencies) for row, col in places]
    return turn(x, table, "interleaved")
