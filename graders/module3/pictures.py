"""Pictures for module 3."""

import torch

from grader_cli.checks import Call, Learner
from grader_cli.pictures import Axis, Curves, Heatmap, Panel, picture

UNIT = (-1.0, 1.0)


@picture("interpolate_positions", "Stretching a table of positions")
def interpolation(learner: Learner) -> list[Panel]:
    """The first and last rows stay as they were. Each new row lies on the straight line between the
    two old rows around it."""
    old, new = 8, 29
    table = torch.sin(torch.arange(old)[:, None] * torch.linspace(0.3, 1.6, 12) + torch.rand(12))
    stretched = learner.observe(Call(table, new))
    marks = torch.full((new,), torch.nan)
    marks[:: (new - 1) // (old - 1)] = table[:, -1]
    position, channel = Axis("position"), Axis("channel")
    return [
        Heatmap(f"before, {old} rows", table, position, channel, limits=UNIT),
        Heatmap(f"after, {new} rows", stretched, position, channel, limits=UNIT),
        Curves(
            "the last channel",
            torch.stack([stretched[:, -1], marks]),
            range(new),
            "new position",
            "value",
            ["after", "before"],
            styles=[".-", "s"],
        ),
    ]


@picture("interpolate_patch_grid", "Resizing a grid of patches")
def patch_grid(learner: Learner) -> list[Panel]:
    """One channel of a Vision Transformer's position table, laid out as its patches are. The
    pattern keeps its place in the image while the grid gets finer."""
    old, new = (4, 6), (10, 15)
    rows, columns = torch.arange(old[0])[:, None], torch.arange(old[1])
    pattern = torch.cos(0.9 * rows - 0.4) * torch.sin(0.8 * columns + 0.5)
    patches = torch.stack([pattern.flatten(), -pattern.flatten()], dim=1)
    resized = learner.observe(Call(torch.cat([torch.ones(1, 2), patches]), old, new))
    grids = {"before, 4 by 6": pattern, "after, 10 by 15": resized[1:, 0].reshape(new)}
    return [
        Heatmap(title, grid, Axis("patch row"), Axis("patch column"), limits=UNIT)
        for title, grid in grids.items()
    ]


@picture("score_terms", "The four terms of a score")
def score_terms(learner: Learner) -> list[Panel]:
    """With random words and smooth positions, a term is smooth along each axis that reads a
    position. Only the last sees both positions, so only it can express distance."""
    length, width = 24, 8
    angles = torch.arange(length)[:, None] * torch.tensor([0.4, 0.25, 0.15, 0.08])
    position = torch.cat([angles.sin(), angles.cos()], dim=1)
    w_q, w_k = torch.eye(width) + 0.15 * torch.randn(2, width, width)
    terms = learner.observe(Call(0.7 * torch.randn(length, width), position, w_q, w_k))
    names = ["content-content", "content-position", "position-content", "position-position"]
    return [
        Heatmap(name, term, Axis("query"), Axis("key"))
        for name, term in zip(names, terms, strict=True)
    ]
