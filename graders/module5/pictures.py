"""Pictures for module 5."""

import torch

from grader_cli.checks import Call, Learner
from grader_cli.pictures import Axis, Curves, Heatmap, Panel, picture

HEADS, LENGTH = 8, 16
SHOWN = (1, 2, 4)  # counted from 1, as in the formula
QUERY, KEY = Axis("query position"), Axis("key position")


@picture("alibi_slopes", "The slope of each head")
def slopes(learner: Learner) -> list[Panel]:
    """With a power of two, the slopes form one geometric series. Twelve heads keep those of eight,
    and take four more from the series of sixteen."""
    return [
        Curves(
            f"{heads} heads",
            learner.observe(Call(heads))[None],
            range(1, heads + 1),
            "head",
            "slope",
            styles=["o"],
            log_y=True,
        )
        for heads in (8, 12)
    ]


@picture("alibi_bias", "The ALiBi bias of each head")
def bias(learner: Learner) -> list[Panel]:
    """A key loses score in proportion to its distance from the query. The first heads punish
    distance hard, and the later ones hardly notice it."""
    values = learner.observe(Call(HEADS, LENGTH, LENGTH))
    return [
        Heatmap(f"head {head} of {HEADS}", values[head - 1], QUERY, KEY, "amount", (-7.5, 0))
        for head in SHOWN
    ]


@picture("alibi_attention", "Where ALiBi looks when all keys match equally")
def attention(learner: Learner) -> list[Panel]:
    """Queries and keys are zero here, so the bias alone sets the causal weights. A steep head
    reads the last few tokens; a flat one spreads over all that came before."""
    blank = torch.zeros(1, HEADS, LENGTH, 4)
    identity = torch.eye(LENGTH).repeat(1, HEADS, 1, 1)  # as values, it gives back the weights
    weights = learner.observe(Call(blank, blank.clone(), identity))[0]
    return [
        Heatmap(f"head {head} of {HEADS}", weights[head - 1], QUERY, KEY, "weight", (0, 0.5))
        for head in SHOWN
    ]


@picture("t5_relative_bucket", "The buckets of T5")
def buckets(learner: Learner) -> list[Panel]:
    """Near distances each have a bucket, and far ones share ever wider buckets. An encoder spends
    half of them on each direction; a decoder spends all on the past."""
    offsets = torch.arange(-150, 151)
    curves = torch.stack([learner.observe(Call(offsets, both)) for both in (True, False)])
    names = ["bidirectional", "causal"]
    return [Curves("32 buckets", curves, offsets, "key position - query position", "bucket", names)]
