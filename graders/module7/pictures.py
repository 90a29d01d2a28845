"""Pictures for module 7."""

from typing import Any

import torch
from torch import nn

from grader_cli.checks import Call, Learner
from grader_cli.pictures import Axis, Curves, Heatmap, Panel, picture


@picture("LayerNorm", "LayerNorm treats each token on its own")
def layer_norm(learner: Learner) -> list[Panel]:
    """The tokens come in with very different means and spreads. Each row leaves with mean 0 and
    variance 1, and keeps its pattern."""
    tokens, width = 6, 16
    spread = torch.tensor([0.3, 1.0, 2.5, 0.5, 0.2, 1.5])[:, None]
    mean = torch.tensor([4.0, -3.0, 0.0, 2.0, -5.0, 1.0])[:, None]
    x = mean + spread * torch.randn(tokens, width)
    fresh = {"weight": torch.ones(width), "bias": torch.zeros(width)}
    normalised = learner.observe(learner.build(width).with_weights(fresh)(x))
    return [
        Heatmap(title, values, Axis("token"), Axis("feature"))
        for title, values in {"before": x, "after": normalised}.items()
    ]


@picture("transformer_lr_schedule", "The warm-up schedule")
def warm_up(learner: Learner) -> list[Panel]:
    """The rate climbs in a straight line, then falls as the inverse square root of the step. A
    longer warm-up peaks later and lower, and joins the same tail."""
    steps = [1, *range(100, 20_001, 100)]
    warm_ups = (1000, 4000, 8000)
    rates = [learner.observe(Call(steps, each).via(_scheduled_rates)) for each in warm_ups]
    names = [f"warm-up {each}" for each in warm_ups]
    return [Curves("d_model 512", rates, steps, "step", "learning rate", names)]


@picture("make_optimizer", "The rate that each update really uses")
def optimizer(learner: Learner) -> list[Panel]:
    """The rate is read from the optimizer just before each update. It must follow the schedule
    from the very first one, and peak at update 10."""
    updates = range(1, 41)
    rates = learner.observe(Call(len(updates)).via(_rates_in_use))
    title = "d_model 64, 10 warm-up steps"
    return [Curves(title, [rates], updates, "update", "learning rate", styles=["o-"])]


def _scheduled_rates(schedule: Any, steps: list[int], warmup_steps: int) -> list[float]:
    return [schedule(step, 512, warmup_steps) for step in steps]


def _rates_in_use(make_optimizer: Any, updates: int) -> list[float]:
    model = nn.Linear(1, 1)
    model(torch.ones(1)).backward()  # an optimizer may count on finding gradients
    optimizer, scheduler = make_optimizer(model, 64, 10)
    rates = []
    for _ in range(updates):
        rates.append(float(optimizer.param_groups[0]["lr"]))
        optimizer.step()
        scheduler.step()
    return rates
