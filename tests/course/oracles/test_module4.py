"""Module 4's solutions against Llama, GPT-J and Llama 4 in transformers."""

import pytest
import torch
from torch.testing import assert_close
from transformers import Llama4VisionConfig, LlamaConfig
from transformers.modeling_rope_utils import ROPE_INIT_FUNCTIONS
from transformers.models.gptj import modeling_gptj as gptj
from transformers.models.llama import modeling_llama as llama
from transformers.models.llama4 import modeling_llama4 as llama4

import module4_rope as rope

BASES = [10000.0, 500000.0]


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def llama_config(head_dim, base, rope_type="default", max_len=2048, **parameters):
    parameters |= {"rope_type": rope_type, "rope_theta": base}
    return LlamaConfig(
        head_dim=head_dim, max_position_embeddings=max_len, rope_parameters=parameters
    )


def llama_rotation(q, k, positions, base):
    rotary = llama.LlamaRotaryEmbedding(llama_config(q.shape[-1], base))
    return llama.apply_rotary_pos_emb(q, k, *rotary(q, positions[None]))


def gptj_rotation(x, positions):
    table = gptj.create_sinusoidal_positions(int(positions.max()) + 1, x.shape[-1])
    sin, cos = table[positions][None].chunk(2, -1)
    return gptj.apply_rotary_pos_emb(x.transpose(1, 2), sin, cos).transpose(1, 2)


def assert_relatively_close(got, expected):
    assert_close(got, expected, atol=0, rtol=1e-5)


@pytest.mark.parametrize("base", BASES)
@pytest.mark.parametrize("head_dim", [2, 10, 128])
def test_frequencies_are_llamas(head_dim, base):
    expected = llama.LlamaRotaryEmbedding(llama_config(head_dim, base)).inv_freq
    assert_relatively_close(rope.rope_frequencies(head_dim, base), expected)


@pytest.mark.parametrize("base", BASES)
def test_the_half_layout_is_llamas(base):
    x, positions = torch.randn(2, 3, 5, 8), torch.tensor([4, 0, -7, 4, 30])
    expected, _ = llama_rotation(x, x, positions, base)
    assert_close(rope.apply_rope(x, positions, rope.rope_frequencies(8, base), "half"), expected)


def test_the_interleaved_layout_is_gptjs():
    x, positions = torch.randn(2, 3, 5, 8), torch.tensor([4, 0, 7, 4, 30])
    got = rope.apply_rope(x, positions, rope.rope_frequencies(8))
    assert_close(got, gptj_rotation(x, positions))


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_half_precision_at_late_positions_is_llamas(dtype):
    x, positions = torch.rand(2, 3, 3, 8).to(dtype), torch.tensor([256, 257, 5003])
    expected, _ = llama_rotation(x, x, positions, 10000.0)
    got = rope.apply_rope(x, positions, rope.rope_frequencies(8), "half")
    assert_close(got, expected, atol=3 * torch.finfo(dtype).eps, rtol=0)


@pytest.mark.parametrize("offset", [0, 9, 99_996])
def test_the_module_rotates_as_llama_and_gptj_do(offset):
    (q, k), positions = torch.rand(2, 2, 3, 5, 8), torch.arange(offset, offset + 5)
    tolerance = {"atol": 1e-5 + 1e-7 * offset, "rtol": 0}
    half = rope.RotaryEmbedding(8, 500000.0, "half")(q, k, offset)
    assert_close(half, llama_rotation(q, k, positions, 500000.0), **tolerance)
    interleaved = rope.RotaryEmbedding(8)(q, k, offset)
    assert_close(interleaved, [gptj_rotation(x, positions) for x in (q, k)], **tolerance)


@pytest.mark.parametrize("base", BASES)
@pytest.mark.parametrize(("head_dim", "factor"), [(4, 1.0), (10, 2.5), (128, 16.0)])
class TestScaledFrequencies:
    def test_linear_is_the_linear_rope_type(self, head_dim, factor, base):
        config = llama_config(head_dim, base, "linear", factor=factor)
        expected, _ = ROPE_INIT_FUNCTIONS["linear"](config)
        assert_relatively_close(rope.scaled_frequencies(head_dim, factor, "linear", base), expected)

    def test_ntk_is_the_dynamic_rope_type_at_the_longer_length(self, head_dim, factor, base):
        # With a factor of 1 in its config, the dynamic type scales by the ratio of the lengths.
        config = llama_config(head_dim, base, "dynamic", factor=1.0)
        expected, _ = ROPE_INIT_FUNCTIONS["dynamic"](config, seq_len=int(factor * 2048))
        assert_relatively_close(rope.scaled_frequencies(head_dim, factor, "ntk", base), expected)


@pytest.mark.parametrize("base", [10.0, *BASES])
@pytest.mark.parametrize("length", [4, 100, 1024, 131072])
@pytest.mark.parametrize(("head_dim", "factor"), [(8, 1.0), (8, 4.0), (64, 2.5)])
def test_yarn_is_the_yarn_rope_type(head_dim, factor, length, base):
    parameters = {"factor": factor, "original_max_position_embeddings": length}
    config = llama_config(head_dim, base, "yarn", int(factor * length), **parameters)
    got = rope.yarn_frequencies(head_dim, factor, length, base)
    assert_relatively_close(got, ROPE_INIT_FUNCTIONS["yarn"](config))


@pytest.mark.parametrize("base", BASES)
def test_two_dimensions_are_llama4s_with_columns_first_and_counted_from_1(base):
    config = Llama4VisionConfig(
        hidden_size=32,
        num_attention_heads=2,
        image_size=6,
        patch_size=2,
        rope_parameters={"rope_type": "default", "rope_theta": base},
    )
    x = torch.randn(2, 3 * 3 + 1, 2, 16)  # (B, T, H, head_dim), with a class token last
    turns = llama4.Llama4VisionRotaryEmbedding(config)(x)
    expected, _ = llama4.vision_apply_rotary_emb(x, x, turns)
    patches = torch.arange(9)
    got = rope.apply_rope_2d(x[:, :-1].transpose(1, 2), patches % 3 + 1, patches // 3 + 1, base)
    assert_close(got.transpose(1, 2), expected[:, :-1])
