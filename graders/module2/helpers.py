"""Checks of a module that adds positions, which the graders of module 3 use too."""

from typing import Any

import torch
from torch import Tensor

from grader_cli.checks import Call, Learner, expect_dropout


def up_to_position(call: Call, position: int) -> Call:
    """Allow for angles computed in float32, whose error grows with the position."""
    return call.within(1e-4 + 1e-6 * abs(position))


def one_after_another(module: Any, x: Tensor, spans: list[tuple[int, int]]) -> list[Tensor]:
    return [module(x[:, :length], offset) for offset, length in spans]


def expect_dropout_of_the_sum(learner: Learner, call: Call, rate: float) -> None:
    """Require one dropout as the last step, and tell apart the ways to get that wrong.

    The failures that do not depend on the random stream come first, since known mistakes can be
    matched by them.
    """
    assert call.model is not None
    clean = learner.agrees(call)
    training = call.changed(model=call.model.train())
    trained = learner.observe(training)
    is_unchanged = torch.allclose(trained, clean, atol=call.atol)
    if rate == 0:
        assert is_unchanged, "With dropout=0, training mode should change nothing, but it does."
        learner.agrees(training.with_gradients())
        return
    assert not is_unchanged, "Training mode changes nothing, so no dropout reaches the result."
    kept = (trained != 0) & (clean.abs() > 0.1)
    factors = trained[kept] / clean[kept]
    assert torch.allclose(factors, factors.median(), atol=0.01), (
        "In training mode, each value should be either 0 or its evaluation value / (1 - p)."
    )
    expect_dropout(learner, call, rate)
