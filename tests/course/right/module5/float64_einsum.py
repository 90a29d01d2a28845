"""Model-written: NumPy for constants, float64 inside, einsum, and results not contiguous."""

import numpy as np
import torch


def slopes64(n_heads):
    below = 2 ** int(np.log2(n_heads))
    steps = np.concatenate([np.arange(1, below + 1), np.arange(n_heads - below) + 0.5])
    return np.exp2(-8 * steps / below)


def offsets(q_len, k_len):
    return np.subtract.outer(np.arange(k_len), np.arange(k_len - q_len, k_len)).T


def alibi_slopes(n_heads):
    return torch.from_numpy(slopes64(n_heads).astype(np.float32))


def alibi_bias(n_heads, q_len, k_len):
    bias = np.multiply.outer(np.abs(offsets(q_len, k_len)), -slopes64(n_heads))
    return torch.tensor(bias).float().permute(2, 0, 1)


def alibi_attention(q, k, v, causal=True):
    ahead = offsets(q.shape[2], k.shape[2])
    bias = -slopes64(q.shape[1])[:, None, None] * np.abs(ahead)
    if causal:
        bias = np.where(ahead > 0, -np.inf, bias)
    scores = torch.einsum("bhid,bhjd->bhij", q.double(), k.double()) / np.sqrt(q.shape[3])
    scores = scores + torch.from_numpy(bias)
    weights = (scores - scores.logsumexp(-1, keepdim=True)).exp()
    return torch.einsum("bhij,bhjc->bhci", weights, v.double()).to(q.dtype).mT


def t5_relative_bucket(relative_position, bidirectional=True, num_buckets=32, max_distance=128):
    r = relative_position.numpy()
    size = num_buckets // (2 if bidirectional else 1)
    n = np.abs(r) if bidirectional else np.maximum(-r, 0)
    exact = size // 2
    share = np.log(np.maximum(n, 1) / exact) / np.log(max_distance / exact)
    far = np.minimum(size - 1, exact + np.floor(share * (size - exact)).astype(np.int64))
    return torch.from_numpy(np.where(n < exact, n, far) + size * (r > 0) * bidirectional)


def shaw_scores(q, k, table, max_distance):
    length, d = q.shape[-2:]
    rows = np.clip(offsets(length, length), -max_distance, max_distance) + max_distance
    keys = k.double().unsqueeze(-3) + table.double()[torch.from_numpy(rows)]
    return (torch.einsum("...id,...ijd->...ij", q.double(), keys) / np.sqrt(d)).to(q.dtype)
