"""Module 2's solutions against torch and transformers."""

import numpy as np
import pytest
import torch
from torch.testing import assert_close
from transformers.models.distilbert.modeling_distilbert import create_sinusoidal_embeddings

from module2_sinusoidal import SinusoidalPositionalEncoding, get_sinusoidal_encoding, shift_matrix


def distilberts_table(max_len, d_model):
    table = torch.empty(max_len, d_model)
    create_sinusoidal_embeddings(max_len, d_model, table)
    return table


@pytest.mark.parametrize(("max_len", "d_model"), [(50, 16), (9, 5), (3, 1), (5000, 6)])
def test_the_table_equals_distilberts(max_len, d_model):
    ours = torch.from_numpy(get_sinusoidal_encoding(max_len, d_model))
    assert_close(ours.float(), distilberts_table(max_len, d_model))


def test_another_base_gives_worked_values():
    # With base 4 and width 4 the frequencies are 1 and 1/2, so row 2 has the angles 2 and 1.
    row = get_sinusoidal_encoding(3, 4, base=4)[2]
    np.testing.assert_allclose(row, [0.909297, -0.416147, 0.841471, 0.540302], atol=1e-6)


@pytest.mark.parametrize(("d_model", "offset"), [(8, 0), (5, 7)])
def test_the_module_adds_distilberts_rows(d_model, offset):
    x = torch.linspace(-1, 1, 2 * 3 * d_model).reshape(2, 3, d_model)
    module = SinusoidalPositionalEncoding(d_model, max_len=10).eval()
    assert_close(module(x, offset), x + distilberts_table(10, d_model)[offset : offset + 3])


@pytest.mark.parametrize("k", [0, 1, 17, -6])
@pytest.mark.parametrize("base", [10000.0, 50.0])
def test_shift_matrix_is_the_exponential_of_its_generator(k, base):
    quarter_turn = torch.tensor([[0, 1], [-1, 0]], dtype=torch.float64)
    generator = torch.block_diag(*(base ** (-pair / 4) * quarter_turn for pair in range(4)))
    assert_close(torch.from_numpy(shift_matrix(k, 8, base)), torch.linalg.matrix_exp(k * generator))


@pytest.mark.parametrize("k", [3, -5])
def test_shift_matrix_moves_distilberts_rows(k):
    table = distilberts_table(30, 8)
    matrix = torch.from_numpy(shift_matrix(k, 8)).float()
    assert_close(table[10:20] @ matrix.T, table[10 + k : 20 + k])
