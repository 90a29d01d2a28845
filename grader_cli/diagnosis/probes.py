"""Probes for diagnosis. They run in the worker, so this file imports nothing of the judge."""

from functools import partial
from typing import Any

import torch
from torch import nn

from grader_cli.running.wire import plain


def results_under_seeds(target: Any, *args: Any, **kwargs: Any) -> list[Any]:
    """Make a call twice under one seed, then under another."""
    results = []
    for seed in (1, 1, 2):
        torch.default_generator.manual_seed(seed)
        results.append(plain(target(*args, **kwargs)))
    return results


def layer_outputs(model: nn.Module, *args: Any, **kwargs: Any) -> dict[str, Any]:
    """Give the first output of each layer that has parameters, in the order that they finish."""
    outputs: dict[str, Any] = {}

    def keep(name: str, layer: nn.Module, inputs: Any, output: Any) -> None:
        outputs.setdefault(name, plain(output))

    for name, layer in model.named_modules():
        if name and next(layer.parameters(), None) is not None:
            layer.register_forward_hook(partial(keep, name))
    model(*args, **kwargs)
    return outputs
