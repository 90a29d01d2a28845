"""Model-written: sliding windows, decaying weights, whole-number bucket edges and one-hot rows."""

import math
from functools import cache

import torch
from torch.nn import functional


@cache
def alibi_slopes(n_heads):
    above = 2 ** math.ceil(math.log2(n_heads))
    series = torch.logspace(-8 / above, -8, above, base=2)
    return series if above == n_heads else torch.cat([series[1::2], series[::2]])[:n_heads]


def alibi_bias(n_heads, q_len, k_len):
    line = -alibi_slopes(n_heads)[:, None] * torch.arange(1 - k_len, q_len).abs()
    return line.unfold(1, k_len, 1).flip(1)


def alibi_attention(q, k, v, causal=True):
    q_len, k_len, root = q.shape[2], k.shape[2], q.shape[3] ** 0.25
    decay = alibi_bias(q.shape[1], q_len, k_len).exp()
    if causal:
        decay = decay.tril(k_len - q_len)
    weights = torch.exp((q / root) @ (k / root).mT) * decay
    return weights @ v / weights.sum(-1, keepdim=True)


def t5_relative_bucket(relative_position, bidirectional=True, num_buckets=32, max_distance=128):
    size = num_buckets // 2 if bidirectional else num_buckets
    exact = size // 2
    steps = size - exact
    edges, n = list(range(1, exact + 1)), exact
    for step in range(1, steps):
        while n**steps < exact ** (steps - step) * max_distance**step:
            n += 1
        edges.append(n)
    distance = relative_position.abs() if bidirectional else -relative_position
    buckets = (distance[..., None] >= torch.tensor(edges)).sum(-1)
    return buckets + size * (relative_position > 0) if bidirectional else buckets


def shaw_scores(q, k, table, max_distance):
    positions = torch.arange(q.shape[-2])
    i, j = torch.meshgrid(positions, positions, indexing="ij")
    rows = torch.clip(j - i, -max_distance, max_distance) + max_distance
    vectors = functional.one_hot(rows, len(table)).to(table) @ table
    return (q[..., None, :] * (k[..., None, :, :] + vectors)).sum(-1) * q.shape[-1] ** -0.5
