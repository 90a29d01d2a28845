"""The solutions of module 6 against torch's own attention, and against worked values."""

import math

import pytest
import torch
import torch.nn.functional as F
from torch import nn, randn, tensor
from torch.testing import assert_close

import module6_attention as ours


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def mask_with_first_key_open(*shape):
    mask = torch.rand(shape) < 0.5
    mask[..., 0] = False
    return mask


def torch_layer(module, n_heads, output_weight):
    layer = nn.MultiheadAttention(len(output_weight), n_heads, bias=False, batch_first=True)
    projections = torch.cat([module.W_Q.weight, module.W_K.weight, module.W_V.weight])
    layer.load_state_dict({"in_proj_weight": projections, "out_proj.weight": output_weight})
    return layer.eval()


@pytest.mark.parametrize("size", [1, 2, 9])
def test_causal_mask_is_torchs(size):
    expected = nn.Transformer.generate_square_subsequent_mask(size).isinf()
    assert_close(ours.causal_mask(size), expected)


def test_padding_mask_acts_as_torchs_key_padding_mask():
    module, x = ours.MultiHeadAttention(8, 2), randn(2, 4, 8)
    mask = ours.padding_mask(tensor([[7, 0, 3, 7], [1, 2, 7, 7]]), pad_id=7)
    padding = tensor([[True, False, False, True], [False, False, True, True]])
    layer = torch_layer(module, 2, module.W_O.weight)
    expected = layer(x, x, x, key_padding_mask=padding, average_attn_weights=False)
    assert_close(module(x, x, x, mask), expected)


def test_additive_attention_gives_a_worked_example():
    module = ours.AdditiveAttention(1, 1, 1)
    # tanh(2 * 1 - h) is 0 for h = 2 and 1/2 for the second step, so the scores are 0 and ln 3.
    values = {"W_s.weight": 2.0, "W_h.weight": -1.0, "v.weight": 2 * math.log(3)}
    module.load_state_dict({key: tensor([[value]]) for key, value in values.items()})
    second = 2 - math.atanh(0.5)
    memory, mask = tensor([[[2.0], [second], [-9]]]), tensor([[False, False, True]])
    context, weights = module(tensor([[1.0]]), memory, mask)
    assert_close(weights, tensor([[0.25, 0.75, 0]]))
    assert_close(context, tensor([[0.25 * 2 + 0.75 * second]]))


def test_additive_attention_follows_its_formula_step_by_step():
    module, states, memories = ours.AdditiveAttention(3, 5, 4), randn(2, 3), randn(2, 6, 5)
    w_s, w_h, v = module.W_s.weight, module.W_h.weight, module.v.weight[0]
    for state, memory, context, weights in zip(
        states, memories, *module(states, memories), strict=True
    ):
        powers = torch.stack([(v @ torch.tanh(w_s @ state + w_h @ h)).exp() for h in memory])
        assert_close(weights, powers / powers.sum())
        assert_close(context, powers @ memory / powers.sum())


@pytest.mark.parametrize(
    ("method", "matrix"),
    [
        ("dot", torch.eye(4)),
        ("scaled", torch.eye(4) / 2),
        ("general", torch.arange(12.0).view(3, 4)),
    ],
)
def test_luong_scores_are_bilinear_forms(method, matrix):
    state, memory = randn(2, len(matrix)), randn(2, 5, 4)
    expected = F.bilinear(state[:, None].expand(-1, 5, -1), memory, matrix[None])[..., 0]
    weight = matrix if method == "general" else None
    assert_close(ours.luong_scores(state, memory, method, weight), expected)


@pytest.mark.parametrize("leading", [(), (2,), (2, 3)])
def test_attention_without_a_mask_is_torchs(leading):
    q, k, v = randn(*leading, 4, 6), randn(*leading, 5, 6), randn(*leading, 5, 7)
    output, weights = ours.scaled_dot_product_attention(q, k, v)
    assert_close(output, F.scaled_dot_product_attention(q, k, v))
    assert_close(weights, F.scaled_dot_product_attention(q, k, torch.eye(5).expand(*leading, 5, 5)))


@pytest.mark.parametrize("shape", [(4, 5), (2, 1, 1, 5), (2, 1, 4, 1), (2, 3, 4, 5)])
def test_attention_and_its_gradients_are_torchs_with_a_bias_and_blocked_queries(shape):
    inputs = [randn(2, 3, 4, 6), randn(2, 3, 5, 6), randn(2, 3, 5, 7), randn(3, 4, 5)]
    q, k, v, bias = (x.requires_grad_() for x in inputs)
    mask = mask_with_first_key_open(*shape)
    mask[1] = True
    output, _ = ours.scaled_dot_product_attention(q, k, v, mask, bias)
    expected = F.scaled_dot_product_attention(q, k, v, bias.masked_fill(mask, -math.inf))
    assert_close(output, expected)
    mix = torch.randn_like(output)
    assert_close(*(torch.autograd.grad(result, inputs, mix) for result in (output, expected)))


def test_attention_is_torchs_for_extreme_scores():
    q, k, v = tensor([[1.0], [-1]]), tensor([[1e30], [-1e30], [0]]), randn(3, 2)
    mask = tensor([[True, False, True], [False, True, False]])
    output, _ = ours.scaled_dot_product_attention(q, k, v, mask)
    assert_close(output, F.scaled_dot_product_attention(q, k, v, ~mask))


def test_self_attention_is_one_head_of_torchs():
    module, x, mask = ours.SelfAttention(6, 6, 6), randn(2, 4, 6), mask_with_first_key_open(2, 4, 4)
    assert_close(module(x, mask), torch_layer(module, 1, torch.eye(6))(x, x, x, attn_mask=mask))


@pytest.mark.parametrize("n_heads", [1, 2, 4])
@pytest.mark.parametrize("shape", [(4, 5), (1, 5), (2, 1, 5), (2, 4, 5)])
def test_multi_head_attention_is_torchs(n_heads, shape):
    module, mask = ours.MultiHeadAttention(12, n_heads), mask_with_first_key_open(*shape)
    inputs = randn(2, 4, 12), randn(2, 5, 12), randn(2, 5, 12)
    for_each_head = mask.expand(2, 4, 5).repeat_interleave(n_heads, 0)
    layer = torch_layer(module, n_heads, module.W_O.weight)
    expected = layer(*inputs, attn_mask=for_each_head, average_attn_weights=False)
    assert_close(module(*inputs, mask), expected)
