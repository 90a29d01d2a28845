"""Model-written: causal queries share one row of bias, are scaled first, and mask with -1e9."""

import math

import torch


def alibi_slopes(n_heads):
    below = 1 << (n_heads.bit_length() - 1)
    first = torch.full((below,), 2 ** (-8 / below)).cumprod(0)
    odd = 2 * torch.arange(n_heads - below) + 1
    return torch.cat([first, torch.tensor(2 ** (-4 / below)) ** odd])


def alibi_bias(n_heads, q_len, k_len):
    positions = torch.arange(k_len, dtype=torch.float32)
    square = -(positions[None] - positions[:, None]).abs()
    return (alibi_slopes(n_heads).view(-1, 1, 1) * square)[:, -q_len:]


def alibi_attention(q, k, v, causal=True):
    heads, q_len, k_len = q.size(1), q.size(2), k.size(2)
    scores = (q * q.size(3) ** -0.5) @ k.transpose(2, 3)
    if causal:
        scores += alibi_slopes(heads).view(-1, 1, 1) * torch.arange(k_len)
        scores.masked_fill_(torch.ones(q_len, k_len).tril(k_len - q_len) == 0, -1e9)
    else:
        scores += alibi_bias(heads, q_len, k_len)
    return torch.softmax(scores, 3) @ v


def t5_relative_bucket(relative_position, bidirectional=True, num_buckets=32, max_distance=128):
    result = torch.zeros_like(relative_position)
    n = -relative_position
    if bidirectional:
        num_buckets //= 2
        result[n < 0] = num_buckets
        n = n.abs()
    n = n.relu()
    exact = num_buckets // 2
    is_far = n >= exact
    share = torch.log2(n[is_far].float() / exact) / math.log2(max_distance / exact)
    n[is_far] = (exact + share * (num_buckets - exact)).long().clamp_max(num_buckets - 1)
    return result + n


def shaw_scores(q, k, table, max_distance):
    q = q / math.sqrt(q.size(-1))
    positions = torch.arange(q.size(-2))
    rows = (positions[None] - positions[:, None] + max_distance).clamp(0, 2 * max_distance)
    scores = q @ k.transpose(-1, -2)
    return scores + (q @ table.T).gather(-1, rows.expand(scores.shape))
