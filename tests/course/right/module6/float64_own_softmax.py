"""float64 inside, a softmax written out, NumPy for constants, and the heads in front."""

from functools import cache

import numpy as np
import torch
from torch import nn


@cache
def causal_mask(size):
    return torch.from_numpy(~np.tri(size, dtype=bool))


def padding_mask(token_ids, pad_id=0):
    return torch.isin(token_ids, torch.tensor([pad_id])).reshape(len(token_ids), 1, -1)


def project(layer, x):
    return x.double() @ layer.weight.double().T


class AdditiveAttention(nn.Module):
    def __init__(self, d_query, d_key, d_align):
        super().__init__()
        self.W_s = nn.Linear(d_query, d_align, bias=False)
        self.W_h = nn.Linear(d_key, d_align, bias=False)
        self.v = nn.Linear(d_align, 1, bias=False)

    def forward(self, state, memory, mask=None):
        steps = memory.transpose(0, 1)
        hidden = torch.tanh(project(self.W_s, state) + project(self.W_h, steps))
        powers = project(self.v, hidden).exp()  # tanh bounds the scores
        if mask is not None:
            powers = powers * ~mask.T[..., None]
        weights = powers / powers.sum(0)
        return (weights * steps).sum(0).to(state.dtype), weights[..., 0].T.to(state.dtype)


def luong_scores(state, memory, method, weight=None):
    if method not in ("dot", "scaled", "general"):
        raise ValueError(method)
    steps = memory.double() @ weight.double().T if method == "general" else memory.double()
    scores = (steps * state[:, None]).sum(-1)
    return (scores / np.sqrt(memory.shape[2]) if method == "scaled" else scores).to(state.dtype)


def scaled_dot_product_attention(q, k, v, mask=None, bias=None):
    scores = (q.double().unsqueeze(-2) * k.unsqueeze(-3)).sum(-1) / np.sqrt(k.shape[-1])
    if bias is not None:
        scores = scores + bias
    if mask is not None:
        scores = torch.where(mask, -np.inf, scores)
    top = scores.detach().amax(-1, keepdim=True)
    powers = (scores - torch.where(top.isinf(), 0, top)).exp()
    weights = powers / powers.sum(-1, keepdim=True).clamp_min(1e-30)
    return (weights @ v.double()).to(q.dtype), weights.to(q.dtype)


class SelfAttention(nn.Module):
    def __init__(self, d_model, d_k, d_v):
        super().__init__()
        self.W_V = nn.Linear(d_model, d_v, bias=False)
        self.W_K = nn.Linear(d_model, d_k, bias=False)
        self.W_Q = nn.Linear(d_model, d_k, bias=False)

    def forward(self, x, mask=None):
        q, k, v = (project(layer, x) for layer in (self.W_Q, self.W_K, self.W_V))
        return [part.to(x.dtype) for part in scaled_dot_product_attention(q, k, v, mask)]


class MultiHeadAttention(nn.Module):
    def __init__(self, d_model, n_heads):
        super().__init__()
        if d_model // n_heads * n_heads != d_model:
            raise ValueError("the heads do not fit")
        self.n_heads = n_heads
        self.W_Q = nn.Linear(d_model, d_model, bias=False)
        self.W_K = nn.Linear(d_model, d_model, bias=False)
        self.W_V = nn.Linear(d_model, d_model, bias=False)
        self.W_O = nn.Linear(d_model, d_model, bias=False)

    def forward(self, Q, K, V, mask=None):
        pairs = [(self.W_Q, Q), (self.W_K, K), (self.W_V, V)]
        q, k, v = (torch.stack(project(*pair).chunk(self.n_heads, -1)) for pair in pairs)
        heads, weights = scaled_dot_product_attention(q, k, v, mask)
        output = project(self.W_O, torch.cat(heads.unbind(), -1))
        return output.to(Q.dtype), weights.transpose(0, 1).to(Q.dtype)
