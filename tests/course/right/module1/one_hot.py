"""One-hot products and einsum, a gradient hook, and eps added to the norms."""

import torch
import torch.nn.functional as F
from torch import nn


def embedding_lookup(weight, token_ids):
    chosen = token_ids[..., None] == torch.arange(len(weight))
    if not chosen.any(-1).all():
        raise IndexError("an id has no row")
    return torch.einsum("...v,vd->...d", chosen.to(weight), weight)


class TokenEmbedding(nn.Module):
    def __init__(self, vocab_size, d_model, padding_idx=None):
        super().__init__()
        self.embedding = nn.Embedding(vocab_size, d_model)
        self.register_buffer("scale", torch.tensor(float(d_model)).sqrt())
        if padding_idx is not None:
            row = torch.tensor([padding_idx])
            self.embedding.weight.data[row] = 0
            self.embedding.weight.register_hook(lambda gradient: gradient.index_fill(0, row, 0))

    def forward(self, token_ids):
        table = self.embedding.weight * self.scale
        return F.one_hot(token_ids, len(table)).to(table) @ table


def tied_logits(hidden, weight):
    return torch.einsum("vd,...d->v...", weight, hidden).movedim(0, -1)


def nearest_tokens(weight, token_id, k):
    lengths = weight.square().sum(1).sqrt()
    cosines = weight @ weight[token_id] / (lengths * lengths[token_id] + 1e-6)
    order = cosines.argsort(descending=True)
    return order[order != token_id][:k]
