"""bmm with all leading axes folded into one, NaN replaced afterwards, and fused projections."""

import math

import torch
import torch.nn.functional as F
from torch import nn


def causal_mask(size):
    return torch.ones(size, size).tril() == 0


def padding_mask(token_ids, pad_id=0):
    return ~(token_ids - pad_id).bool()[None].transpose(0, 1)


class AdditiveAttention(nn.Module):
    def __init__(self, d_query, d_key, d_align):
        super().__init__()
        self.W_s = nn.Linear(d_query, d_align, bias=False)
        self.W_h = nn.Linear(d_key, d_align, bias=False)
        self.v = nn.Linear(d_align, 1, bias=False)
        self.activation = nn.Tanh()

    def forward(self, state, memory, mask=None):
        repeated = state.unsqueeze(1).repeat(1, memory.size(1), 1)
        scores = self.v(self.activation(self.W_s(repeated) + self.W_h(memory))).transpose(1, 2)
        if mask is not None:
            scores = scores - 1e4 * mask.unsqueeze(1)
        weights = F.log_softmax(scores, 2).exp()
        return torch.bmm(weights, memory).squeeze(1), weights.squeeze(1)


def luong_scores(state, memory, method, weight=None):
    if method == "general":
        repeated = state[:, None].expand(-1, memory.size(1), -1)
        return F.bilinear(repeated, memory, weight[None])[..., 0]
    if method not in {"dot", "scaled"}:
        raise ValueError(method)
    scores = torch.bmm(state.unsqueeze(1), memory.transpose(1, 2))[:, 0]
    return scores / math.sqrt(memory.size(2)) if method == "scaled" else scores


def scaled_dot_product_attention(q, k, v, mask=None, bias=None):
    shape = (*q.shape[:-1], k.size(-2))
    q, k, v = (x.reshape(-1, *x.shape[-2:]) for x in (q, k, v))
    root = q.size(2) ** 0.25
    scores = torch.bmm(q / root, k.transpose(1, 2) / root).view(shape)
    if bias is not None:
        scores += bias
    if mask is not None:
        scores[mask.expand(shape)] = -math.inf
    weights = F.softmax(scores, -1).nan_to_num()
    return torch.bmm(weights.view(-1, *shape[-2:]), v).view(*shape[:-1], -1), weights


class SelfAttention(nn.Module):
    def __init__(self, d_model, d_k, d_v):
        super().__init__()
        self.widths = [d_k, d_k, d_v]
        self.W_Q, self.W_K, self.W_V = (nn.Linear(d_model, d, bias=False) for d in self.widths)
        self.register_buffer("root", torch.tensor(float(d_k)).sqrt())

    def forward(self, x, mask=None):
        fused = torch.cat([self.W_Q.weight, self.W_K.weight, self.W_V.weight])
        q, k, v = F.linear(x, fused).split(self.widths, -1)
        scores = torch.bmm(q, k.transpose(1, 2)) / self.root
        if mask is not None:
            scores.masked_fill_(mask, -math.inf)
        weights = F.softmax(scores, 2).nan_to_num()
        self.last_weights = weights.detach()
        return torch.bmm(weights, v), weights


class MultiHeadAttention(nn.Module):
    def __init__(self, d_model, n_heads):
        if d_model % n_heads:
            raise ValueError("the heads do not fit")
        super().__init__()
        self.h, self.d = n_heads, d_model // n_heads
        self.W_Q = nn.Linear(d_model, d_model, bias=False)
        self.W_K = nn.Linear(d_model, d_model, bias=False)
        self.W_V = nn.Linear(d_model, d_model, bias=False)
        self.W_O = nn.Linear(d_model, d_model, bias=False)

    def fold(self, x):
        return x.view(len(x), -1, self.h, self.d).transpose(1, 2).flatten(0, 1)

    def forward(self, Q, K, V, mask=None):
        batch, queries, _ = Q.shape
        if mask is not None:
            mask = mask.expand(batch, queries, K.size(1)).repeat_interleave(self.h, 0)
        q, k, v = self.fold(self.W_Q(Q)), self.fold(self.W_K(K)), self.fold(self.W_V(V))
        heads, weights = scaled_dot_product_attention(q, k, v, mask)
        merged = heads.view(batch, self.h, queries, self.d).transpose(1, 2).contiguous()
        return self.W_O(merged.view(Q.shape)), weights.view(batch, self.h, queries, -1)
