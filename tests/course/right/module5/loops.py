"""Model-written: one element at a time, with math.log and the recursive rule for slopes."""

import itertools
import math

import torch


def slope_list(count):
    if math.log2(count).is_integer():
        ratio = 2 ** -(2 ** (3 - math.log2(count)))
        return [ratio * ratio**i for i in range(count)]
    below = 2 ** int(math.log2(count))
    return slope_list(below) + slope_list(2 * below)[::2][: count - below]


def alibi_slopes(n_heads):
    return torch.tensor(slope_list(n_heads))


def alibi_bias(n_heads, q_len, k_len):
    slopes = alibi_slopes(n_heads)
    bias = torch.zeros(n_heads, q_len, k_len)
    for h, i, j in itertools.product(range(n_heads), range(q_len), range(k_len)):
        bias[h, i, j] = -slopes[h] * abs(k_len - q_len + i - j)
    return bias


def alibi_attention(q, k, v, causal=True):
    batch, heads, q_len, d = q.shape
    k_len = k.shape[2]
    slopes = slope_list(heads)
    output = q.new_zeros(batch, heads, q_len, v.shape[3])
    for b, h, i in itertools.product(range(batch), range(heads), range(q_len)):
        place = k_len - q_len + i
        weights = [
            torch.exp(q[b, h, i].dot(k[b, h, j]) / d**0.5 - slopes[h] * abs(place - j))
            for j in range(place + 1 if causal else k_len)
        ]
        output[b, h, i] = sum(w * v[b, h, j] for j, w in enumerate(weights)) / sum(weights)
    return output


def t5_relative_bucket(relative_position, bidirectional=True, num_buckets=32, max_distance=128):
    size = num_buckets // 2 if bidirectional else num_buckets
    exact = size // 2

    def bucket(r):
        n = abs(r) if bidirectional else max(-r, 0)
        if n >= exact:
            steps = math.log(n / exact) / math.log(max_distance / exact) * (size - exact)
            n = min(size - 1, exact + math.floor(steps))
        return n + size if bidirectional and r > 0 else n

    buckets = [bucket(r) for r in relative_position.flatten().tolist()]
    return torch.tensor(buckets).reshape(relative_position.shape)


def shaw_scores(q, k, table, max_distance):
    length, d = q.shape[-2:]
    scores = q.new_empty(*q.shape[:-1], length)
    for i, j in itertools.product(range(length), repeat=2):
        row = table[max(-max_distance, min(max_distance, j - i)) + max_distance]
        scores[..., i, j] = (q[..., i, :] * (k[..., j, :] + row)).sum(-1) / math.sqrt(d)
    return scores
