"""The mask as a term added to the scores, and softmax through logsumexp."""

import math

import torch
from torch import nn


def causal_mask(size):
    return torch.full((size, size), -math.inf).triu(1).isinf()


def padding_mask(token_ids, pad_id=0):
    return torch.where(token_ids == pad_id, True, False).unsqueeze(-2)


class Projection(nn.Module):
    def __init__(self, inputs, outputs):
        super().__init__()
        self.weight = nn.Parameter(torch.randn(outputs, inputs) / math.sqrt(inputs))

    def forward(self, x):
        return x @ self.weight.T


def normalise(scores, mask):
    if mask is None:
        return (scores - scores.logsumexp(-1, keepdim=True)).exp()
    has_key = (~mask).any(-1, keepdim=True)
    penalty = torch.where(mask & has_key, -math.inf, 0.0)
    return normalise(scores + penalty, None) * has_key


class AdditiveAttention(nn.Module):
    def __init__(self, d_query, d_key, d_align):
        super().__init__()
        self.W_s = Projection(d_query, d_align)
        self.W_h = Projection(d_key, d_align)
        self.v = Projection(d_align, 1)

    def forward(self, state, memory, mask=None):
        total = self.W_h(memory) + self.W_s(state.unsqueeze(1))
        weights = normalise(self.v(2 * torch.sigmoid(2 * total) - 1)[..., 0], mask)
        return (memory.mT @ weights[..., None])[..., 0], weights


def luong_scores(state, memory, method, weight=None):
    identity = torch.eye(memory.shape[-1], dtype=memory.dtype)
    matrices = {"dot": identity, "scaled": identity / len(identity) ** 0.5, "general": weight}
    if method not in matrices:
        raise ValueError(method)
    return torch.linalg.vecdot((state @ matrices[method])[:, None], memory)


def scaled_dot_product_attention(q, k, v, mask=None, bias=None):
    scores = (k @ q.mT).mT * torch.tensor(q.shape[-1]).rsqrt()
    weights = normalise(scores + (0 if bias is None else bias), mask)
    return (weights[..., None] * v.unsqueeze(-3)).sum(-2), weights


class SelfAttention(nn.Module):
    def __init__(self, d_model, d_k, d_v):
        super().__init__()
        self.W_Q, self.W_K = Projection(d_model, d_k), Projection(d_model, d_k)
        self.W_V = Projection(d_model, d_v)

    def forward(self, x, mask=None):
        q, k = self.W_Q(x), self.W_K(x)
        weights = normalise(q @ k.mT / math.sqrt(k.shape[-1]), mask)
        return weights @ self.W_V(x), weights


class MultiHeadAttention(nn.Module):
    def __init__(self, d_model, n_heads):
        super().__init__()
        if d_model % n_heads:
            raise ValueError("the heads do not fit")
        self.n_heads = n_heads
        self.W_Q, self.W_K, self.W_V, self.W_O = (Projection(d_model, d_model) for _ in range(4))

    def forward(self, Q, K, V, mask=None):
        q, k, v = (
            x.reshape(*x.shape[:2], self.n_heads, -1).permute(0, 2, 1, 3)
            for x in (self.W_Q(Q), self.W_K(K), self.W_V(V))
        )
        if mask is not None:
            mask = mask[None, None] if mask.ndim == 2 else mask[:, None]
        weights = normalise(q @ k.mT / math.sqrt(k.shape[-1]), mask)
        return self.W_O((weights @ v).permute(0, 2, 1, 3).reshape(Q.shape)), weights
