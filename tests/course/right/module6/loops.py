"""Python loops over every query and key, with blocked keys simply left out."""

import itertools
import math

import torch
from torch import nn


def causal_mask(size):
    mask = torch.zeros(size, size, dtype=torch.bool)
    for query in range(size):
        for key in range(size):
            mask[query, key] = key > query
    return mask


def padding_mask(token_ids, pad_id=0):
    return torch.tensor([[[token == pad_id for token in row]] for row in token_ids.tolist()])


def softmax_of_open(scores, blocked):
    kept = {index: score for index, score in enumerate(scores) if not blocked[index]}
    zero = scores[0].new_zeros(())
    if not kept:
        return torch.stack([zero] * len(scores))
    top = max(score.item() for score in kept.values())
    powers = {index: torch.exp(score - top) for index, score in kept.items()}
    total = sum(powers.values())
    return torch.stack([powers[i] / total if i in kept else zero for i in range(len(scores))])


class AdditiveAttention(nn.Module):
    def __init__(self, d_query, d_key, d_align):
        super().__init__()
        self.v = nn.Linear(d_align, 1, bias=False)
        self.W_h = nn.Linear(d_key, d_align, bias=False)
        self.W_s = nn.Linear(d_query, d_align, bias=False)

    def forward(self, state, memory, mask=None):
        contexts, rows = [], []
        for sample, steps in enumerate(memory):
            scores = [self.v(torch.tanh(self.W_s(state[sample]) + self.W_h(h)))[0] for h in steps]
            row = softmax_of_open(scores, [False] * len(steps) if mask is None else mask[sample])
            rows.append(row)
            contexts.append(sum(weight * h for weight, h in zip(row, steps, strict=True)))
        return torch.stack(contexts), torch.stack(rows)


def luong_scores(state, memory, method, weight=None):
    scorers = {
        "dot": torch.dot,
        "scaled": lambda s, h: torch.dot(s, h) / math.sqrt(len(h)),
        "general": lambda s, h: torch.dot(s, torch.mv(weight, h)),
    }
    if method not in scorers:
        raise ValueError(method)
    scores = memory.new_zeros(memory.shape[:2])
    for sample, step in itertools.product(*map(range, scores.shape)):
        scores[sample, step] = scorers[method](state[sample], memory[sample, step])
    return scores


def scaled_dot_product_attention(q, k, v, mask=None, bias=None):
    shape = (*q.shape[:-1], k.shape[-2])
    mask = torch.zeros(shape, dtype=torch.bool) if mask is None else mask.expand(shape)
    bias = q.new_zeros(shape) if bias is None else bias.expand(shape)
    weights, output = q.new_zeros(shape), q.new_zeros(*q.shape[:-1], v.shape[-1])
    for query in itertools.product(*map(range, shape[:-1])):
        keys, values = k[query[:-1]], v[query[:-1]]
        scores = [
            torch.dot(q[query], key) / math.sqrt(len(key)) + bias[query][index]
            for index, key in enumerate(keys)
        ]
        row = softmax_of_open(scores, mask[query])
        weights[query] = row
        output[query] = sum(weight * value for weight, value in zip(row, values, strict=True))
    return output, weights


class SelfAttention(nn.Module):
    def __init__(self, d_model, d_k, d_v):
        super().__init__()
        for name, width in [("W_Q", d_k), ("W_K", d_k), ("W_V", d_v)]:
            self.add_module(name, nn.Linear(d_model, width, bias=False))

    def forward(self, x, mask=None):
        q, k, v = (layer.forward(x) for layer in (self.W_Q, self.W_K, self.W_V))
        return scaled_dot_product_attention(q, k, v, mask=mask)


class MultiHeadAttention(nn.Module):
    def __init__(self, d_model, n_heads):
        super().__init__()
        self.width, rest = divmod(d_model, n_heads)
        if rest:
            raise ValueError("the heads do not fit")
        for name in ["W_Q", "W_K", "W_V", "W_O"]:
            self.add_module(name, nn.Linear(d_model, d_model, bias=False))

    def forward(self, Q, K, V, mask=None):
        output, weights = 0, []
        for start in range(0, Q.shape[-1], self.width):
            own = slice(start, start + self.width)
            q, k = Q @ self.W_Q.weight[own].T, K @ self.W_K.weight[own].T
            head, rows = scaled_dot_product_attention(q, k, V @ self.W_V.weight[own].T, mask)
            output = output + head @ self.W_O.weight[:, own].T
            weights.append(rows)
        return output, torch.stack(weights, dim=1)
