"""torch.nn.functional wherever it is allowed, with its default eps."""

import torch
import torch.nn.functional as F
from torch import nn


def embedding_lookup(weight, token_ids):
    # index_select raises IndexError by itself, for negative ids too.
    return weight.index_select(0, token_ids.reshape(-1)).view(*token_ids.shape, weight.size(1))


class TokenEmbedding(nn.Module):
    def __init__(self, vocab_size, d_model, padding_idx=None):
        super().__init__()
        self.embedding = nn.Embedding(vocab_size, d_model, padding_idx)
        self.table = self.embedding

    def forward(self, token_ids):
        layer = self.table
        rows = F.embedding(token_ids, layer.weight, layer.padding_idx)
        return rows.mul_(layer.embedding_dim**0.5)


def tied_logits(hidden, weight):
    print("scoring", hidden.shape)
    return F.linear(hidden, weight)


def nearest_tokens(weight, token_id, k):
    cosines = F.cosine_similarity(weight[token_id : token_id + 1], weight)
    return cosines.index_fill(0, torch.tensor(token_id), -2).topk(k)[1]


if __name__ == "__main__":
    print(F.embedding(torch.tensor([0]), torch.eye(2)))
