"""Module 5's solutions against torch, and BLOOM, MPT, T5 and Wav2Vec2-BERT in transformers."""

import math

import pytest
import torch
from torch.nn.functional import scaled_dot_product_attention
from torch.testing import assert_close
from transformers import Wav2Vec2BertConfig
from transformers.models.bloom.modeling_bloom import build_alibi_tensor
from transformers.models.mpt.modeling_mpt import build_mpt_alibi_tensor
from transformers.models.t5.modeling_t5 import T5Attention
from transformers.models.wav2vec2_bert import modeling_wav2vec2_bert as wav2vec2_bert

import module5_alibi as alibi

SIZES = [(1, 1, 1), (4, 5, 5), (6, 1, 7), (12, 3, 7)]


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def bloom_bias(n_heads, k_len):
    """(H, 1, k_len): slope * j, which differs from ours by a constant in each causal row."""
    return build_alibi_tensor(torch.ones(1, k_len), n_heads, torch.float32)


def mpt_bias(n_heads, q_len, k_len):
    """MPT gives only the last row, so join a shorter row to the mirror image of another."""
    rows = []
    for position in range(k_len - q_len, k_len):
        earlier = build_mpt_alibi_tensor(n_heads, position + 1)
        later = build_mpt_alibi_tensor(n_heads, k_len - position).flip(-1)[..., 1:]
        rows.append(torch.cat([earlier, later], -1))
    return torch.cat(rows, 1)


def qkv(n_heads, q_len, k_len):
    return [torch.randn(2, n_heads, *size) for size in [(q_len, 8), (k_len, 8), (k_len, 3)]]


def test_slopes_are_blooms():
    for n_heads in range(1, 129):
        expected = bloom_bias(n_heads, 2)[:, 0, 1]
        assert_close(alibi.alibi_slopes(n_heads), expected, atol=0, rtol=1e-5)


@pytest.mark.parametrize("sizes", SIZES)
def test_the_bias_is_mpts_in_both_directions(sizes):
    assert_close(alibi.alibi_bias(*sizes), mpt_bias(*sizes))


@pytest.mark.parametrize(("n_heads", "q_len", "k_len"), SIZES)
def test_causal_attention_is_torchs_with_blooms_bias(n_heads, q_len, k_len):
    q, k, v = qkv(n_heads, q_len, k_len)
    allowed = torch.ones(q_len, k_len, dtype=torch.bool).tril(k_len - q_len)
    mask = torch.where(allowed, bloom_bias(n_heads, k_len), -math.inf)
    assert_close(alibi.alibi_attention(q, k, v), scaled_dot_product_attention(q, k, v, mask))


@pytest.mark.parametrize("sizes", SIZES)
def test_attention_in_both_directions_is_torchs_with_mpts_bias(sizes):
    q, k, v = qkv(*sizes)
    expected = scaled_dot_product_attention(q, k, v, mpt_bias(*sizes))
    assert_close(alibi.alibi_attention(q, k, v, causal=False), expected)


@pytest.mark.parametrize("bidirectional", [True, False])
@pytest.mark.parametrize("sizes", [(), (16, 64), (64, 256), (20, 160)])
def test_buckets_are_t5s(bidirectional, sizes):
    positions = torch.arange(-2000, 2001)
    expected = T5Attention._relative_position_bucket(positions, bidirectional, *sizes)
    assert_close(alibi.t5_relative_bucket(positions, bidirectional, *sizes), expected)


@pytest.mark.parametrize(("length", "max_distance"), [(1, 2), (4, 6), (9, 2)])
def test_shaw_scores_are_wav2vec2_berts(length, max_distance):
    config = Wav2Vec2BertConfig(
        hidden_size=12,
        num_attention_heads=2,
        position_embeddings_type="relative_key",
        left_max_position_embeddings=max_distance,
        right_max_position_embeddings=max_distance,
    )
    attention = wav2vec2_bert.Wav2Vec2BertSelfAttention(config)
    q, k = torch.randn(2, 3, 2, length, 6)
    by_distance = wav2vec2_bert._apply_relative_key_position_encoding(attention, q, k)[1]
    got = alibi.shaw_scores(q, k, attention.distance_embedding.weight, max_distance)
    assert_close(got, q @ k.mT / math.sqrt(6) + by_distance)
