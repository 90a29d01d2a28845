"""Module 1's solutions against torch and transformers."""

import pytest
import torch
import torch.nn.functional as F
from torch.testing import assert_close
from transformers.models.bart.modeling_bart import BartScaledWordEmbedding

from module1_embeddings import TokenEmbedding, embedding_lookup, nearest_tokens, tied_logits


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


@pytest.mark.parametrize("shape", [(), (5,), (2, 3), (2, 1, 3)])
def test_embedding_lookup_equals_torchs(shape):
    weight, ids = torch.randn(7, 4), torch.randint(7, shape)
    assert_close(embedding_lookup(weight, ids), F.embedding(ids, weight))


@pytest.mark.parametrize("bad", [-1, 7])
def test_embedding_lookup_refuses_the_ids_that_torch_refuses(bad):
    weight, ids = torch.randn(7, 4), torch.tensor([0, bad])
    with pytest.raises(IndexError):
        F.embedding(ids, weight)
    with pytest.raises(IndexError):
        embedding_lookup(weight, ids)


@pytest.mark.parametrize("padding_idx", [None, 0, 3])
def test_token_embedding_equals_barts_in_zero_rows_values_and_gradients(padding_idx):
    ours = TokenEmbedding(7, 6, padding_idx)
    theirs = BartScaledWordEmbedding(7, 6, padding_idx, embed_scale=6**0.5)
    assert_close(ours.embedding.weight.any(1), theirs.weight.any(1))
    weight = torch.randn(7, 6)
    ours.load_state_dict({"embedding.weight": weight})
    theirs.load_state_dict({"weight": weight})
    ids = torch.tensor([[0, 3, 3, 6], [1, 0, 2, 5]])
    assert_close(ours(ids), theirs(ids))
    for module in (ours, theirs):
        module(ids).square().sum().backward()
    assert_close(ours.embedding.weight.grad, theirs.weight.grad)


@pytest.mark.parametrize("leading", [(), (3,), (2, 3)])
def test_tied_logits_equal_a_linear_layer(leading):
    hidden, weight = torch.randn(*leading, 4), torch.randn(7, 4)
    assert_close(tied_logits(hidden, weight), F.linear(hidden, weight))


@pytest.mark.parametrize("token_id", [0, 4, 19])
def test_nearest_tokens_follow_torchs_cosine_similarity(token_id):
    weight = torch.randn(20, 5, dtype=torch.float64) * torch.logspace(-1, 1, 20)[:, None]
    weight[7] = 0
    ranking = F.cosine_similarity(weight, weight[token_id, None]).argsort(descending=True)
    assert ranking[0] == token_id
    assert_close(nearest_tokens(weight, token_id, 19), ranking[1:])
