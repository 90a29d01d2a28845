"""Module 3's solutions against NumPy, torch and transformers."""

import numpy as np
import pytest
import torch
import torch.nn.functional as F
from torch.testing import assert_close
from transformers import GPT2Config, GPT2Model
from transformers.models.distilbert.modeling_distilbert import create_sinusoidal_embeddings
from transformers.models.dpt.modeling_dpt import DPTViTEmbeddings

from module3_learned import (
    LearnedPositionalEmbedding,
    TransformerEmbedding,
    interpolate_patch_grid,
    interpolate_positions,
    score_terms,
)


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


@pytest.fixture
def gpt2():
    sizes = {"vocab_size": 11, "n_positions": 9, "n_embd": 6, "n_layer": 1, "n_head": 2}
    return GPT2Model(GPT2Config(**sizes, bos_token_id=0, eos_token_id=0)).eval()


def input_layer(gpt2, **inputs):
    return gpt2(**inputs, output_hidden_states=True).hidden_states[0]


@pytest.mark.parametrize("offset", [0, 5])
def test_learned_positions_equal_gpt2s(gpt2, offset):
    ours = LearnedPositionalEmbedding(9, 6)
    ours.load_state_dict({"position_embedding.weight": gpt2.wpe.weight})
    x, positions = torch.randn(2, 4, 6), offset + torch.arange(4)[None]
    assert_close(ours(x, offset), input_layer(gpt2, inputs_embeds=x, position_ids=positions))


@pytest.mark.parametrize(("old", "new"), [(2, 7), (5, 12), (9, 4), (6, 6)])
def test_interpolate_positions_equals_numpys_interp(old, new):
    table = torch.randn(old, 3, dtype=torch.float64)
    indices = np.linspace(0, old - 1, new)
    columns = [np.interp(indices, np.arange(old), column) for column in table.numpy().T]
    assert_close(interpolate_positions(table, new), torch.from_numpy(np.stack(columns, axis=1)))


@pytest.mark.parametrize("new_grid", [(6, 6), (3, 7), (2, 1)])
def test_interpolate_patch_grid_equals_dpts(new_grid):
    table = torch.randn(1 + 4 * 4, 5)
    theirs = DPTViTEmbeddings._resize_pos_embed(None, table[None], *new_grid)[0]
    assert_close(interpolate_patch_grid(table, (4, 4), new_grid), theirs)


def test_a_grid_that_is_not_square_gives_worked_values():
    # DPT takes only square grids. Here rows [0, 3, 6] and [8, 11, 14] are read at 0, 1/4, 3/4, 1.
    table = torch.tensor([99.0, 0, 3, 6, 8, 11, 14])[:, None]
    resized = interpolate_patch_grid(table, (2, 3), (4, 3))
    assert resized[:, 0].tolist() == [99, 0, 3, 6, 2, 5, 8, 6, 9, 12, 8, 11, 14]


def test_each_score_term_is_a_bilinear_form():
    (content, position), (w_q, w_k) = torch.randn(2, 4, 5).double(), torch.randn(2, 5, 3).double()
    sides = [(content, content), (content, position), (position, content), (position, position)]
    for term, (queries, keys) in zip(score_terms(content, position, w_q, w_k), sides, strict=True):
        pairs = torch.broadcast_tensors(queries[:, None], keys[None])
        assert_close(term, F.bilinear(*pairs, (w_q @ w_k.T)[None])[..., 0])


@pytest.mark.parametrize("kind", ["learned", "sinusoidal"])
def test_the_input_layer_equals_gpt2s_but_for_the_scale(gpt2, kind):
    ours = TransformerEmbedding(11, 6, 9, kind).eval()
    with torch.no_grad():
        ours.token_embedding.weight.copy_(gpt2.wte.weight / 6**0.5)
        if kind == "learned":
            ours.pos_encoding.position_embedding.weight.copy_(gpt2.wpe.weight)
        else:
            create_sinusoidal_embeddings(9, 6, gpt2.wpe.weight)
    ids = torch.randint(11, (2, 7))
    assert_close(ours(ids), input_layer(gpt2, input_ids=ids))
