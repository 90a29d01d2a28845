"""Pictures for module 4."""

import math

import torch
from torch import Tensor

from grader_cli.checks import Call, Learner
from grader_cli.pictures import Axis, Curves, Heatmap, Panel, picture

HEAD_DIM = 64
PAIRS = range(HEAD_DIM // 2)


@picture("apply_rope", "Each pair of channels turns at its own speed")
def rotation(learner: Learner) -> list[Panel]:
    """Every pair starts as (1, 0) and becomes (cos t, sin t). The two layouts hold the same
    numbers in different channels, which is why mixing them up raises no error."""
    length, pairs = 48, 8
    frequencies = 0.6 * 0.65 ** torch.arange(pairs)
    starts = {
        "interleaved": torch.tensor([1.0, 0.0]).repeat(length, pairs),
        "half": torch.tensor([1.0, 0.0]).repeat_interleave(pairs).repeat(length, 1),
    }
    return [
        Heatmap(
            f'layout "{layout}"',
            learner.observe(Call(x, torch.arange(length), frequencies, layout)),
            Axis("position"),
            Axis("channel"),
        )
        for layout, x in starts.items()
    ]


@picture("RotaryEmbedding", "RoPE scores depend on distance, not on place")
def distance(learner: Learner) -> list[Panel]:
    """One vector serves as every query and every key. Its score is constant along each diagonal,
    and the curve is the same when the whole text moves 1,000 positions on."""
    length = 128
    same = (1 + 0.3 * torch.randn(HEAD_DIM)).repeat(1, 1, length, 1)
    rope = learner.build(HEAD_DIM)

    def scores(offset: int) -> Tensor:
        q, k = learner.observe(rope(same, same.clone(), offset))
        return q[0, 0] @ k[0, 0].T / math.sqrt(HEAD_DIM)

    near, far = scores(0), scores(1000)
    return [
        Heatmap("all scores", near, Axis("query position"), Axis("key position"), "amount"),
        Curves(
            "score against distance",
            torch.stack([near[:, 0], far[:, 0]]),
            range(length),
            "distance from key to query",
            "score",
            ["key at position 0", "key at position 1,000"],
            styles=["-", "--"],
        ),
    ]


@picture("scaled_frequencies", "Two ways to fit a context 8 times as long")
def scaling(learner: Learner) -> list[Panel]:
    """Linear scaling slows every pair alike. NTK scaling leaves the fastest pair alone, so
    neighbours stay distinct, and slows only the last by the full factor."""
    settings = {"unscaled": (1.0, "linear"), "linear": (8.0, "linear"), "ntk": (8.0, "ntk")}
    curves = torch.stack([learner.observe(Call(HEAD_DIM, *each)) for each in settings.values()])
    return _frequency_panels(curves, list(settings))


@picture("yarn_frequencies", "YaRN slows only the slow pairs")
def yarn(learner: Learner) -> list[Panel]:
    """For a model trained on 2,048 tokens, pairs that turn many times in that span are kept, those
    that never finish a turn are slowed by the full factor, and a ramp joins the two."""
    factors = {"unscaled": 1.0, "factor 4": 4.0, "factor 16": 16.0}
    curves = [learner.observe(Call(HEAD_DIM, factor, 2048))[0] for factor in factors.values()]
    return _frequency_panels(torch.stack(curves), list(factors))


def _frequency_panels(curves: Tensor, names: list[str]) -> list[Panel]:
    return [
        Curves("frequencies", curves, PAIRS, "pair", "radians per position", names, log_y=True),
        Curves("slowdown", curves[0] / curves, PAIRS, "pair", "times slower than unscaled", names),
    ]
