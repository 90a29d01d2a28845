"""einsum, queries scaled first, and the lowest float as the fill, written out in each layer."""

import torch
from torch import nn


def causal_mask(size):
    positions = torch.arange(size)
    return positions[None] > positions[:, None]


def padding_mask(token_ids, pad_id=0):
    return token_ids.unsqueeze(1).eq(pad_id)


def masked_softmax(scores, mask):
    if mask is None:
        return torch.softmax(scores, -1)
    lowest = torch.finfo(scores.dtype).min
    return torch.softmax(scores.masked_fill(mask, lowest), -1).masked_fill(mask, 0)


class AdditiveAttention(nn.Module):
    def __init__(self, d_query, d_key, d_align):
        super().__init__()
        self.W_s = nn.Linear(d_query, d_align, bias=False)
        self.W_h = nn.Linear(d_key, d_align, bias=False)
        self.v = nn.Linear(d_align, 1, bias=False)

    def forward(self, state, memory, mask=None):
        joined = torch.cat([state[:, None].expand(-1, memory.size(1), -1), memory], -1)
        matrix = torch.cat([self.W_s.weight, self.W_h.weight], 1)
        hidden = torch.einsum("btc,ac->bta", joined, matrix).tanh()
        scores = torch.einsum("bta,a->bt", hidden, self.v.weight[0])
        weights = masked_softmax(scores, mask)
        return torch.einsum("bt,btd->bd", weights, memory), weights


def luong_scores(state, memory, method, weight=None):
    match method:
        case "dot":
            return torch.einsum("bd,btd->bt", state, memory)
        case "scaled":
            return luong_scores(state, memory, "dot") * state.size(1) ** -0.5
        case "general":
            return torch.einsum("bs,sh,bth->bt", state, weight, memory)
    raise ValueError(f"no method {method}")


def scaled_dot_product_attention(q, k, v, mask=None, bias=None):
    scores = torch.einsum("...qd,...kd->...qk", q * q.size(-1) ** -0.5, k)
    weights = masked_softmax(scores if bias is None else scores + bias, mask)
    return torch.einsum("...qk,...kd->...qd", weights, v), weights


class SelfAttention(nn.Module):
    def __init__(self, d_model, d_k, d_v):
        super().__init__()
        self.scale = d_k**-0.5
        self.W_Q = nn.Linear(d_model, d_k, bias=False)
        self.W_K = nn.Linear(d_model, d_k, bias=False)
        self.W_V = nn.Linear(d_model, d_v, bias=False)

    def forward(self, x, mask=None):
        form = self.W_Q.weight.T @ self.W_K.weight * self.scale
        weights = masked_softmax(x @ form @ x.mT, mask)
        return self.W_V(weights @ x), weights


class MultiHeadAttention(nn.Module):
    def __init__(self, d_model, n_heads):
        super().__init__()
        if d_model % n_heads:
            raise ValueError("n_heads must divide d_model")
        self.heads, self.width = n_heads, d_model // n_heads
        self.W_Q, self.W_K, self.W_V, self.W_O = (
            nn.Linear(d_model, d_model, bias=False) for _ in range(4)
        )

    def forward(self, Q, K, V, mask=None):
        q = self.W_Q(Q).view(len(Q), -1, self.heads, self.width)
        k = self.W_K(K).view(len(K), -1, self.heads, self.width)
        v = self.W_V(V).view(len(V), -1, self.heads, self.width)
        if mask is not None and mask.dim() == 3:
            mask = mask[:, None]
        weights = masked_softmax(torch.einsum("bqhd,bkhd->bhqk", q * self.width**-0.5, k), mask)
        return self.W_O(torch.einsum("bhqk,bkhd->bqhd", weights, v).reshape(Q.shape)), weights
