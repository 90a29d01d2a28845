"""Pictures for module 1."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from matplotlib.axes import Axes

from grader_cli.checks import Call, Learner
from grader_cli.pictures import Axis, Heatmap, Panel, picture
from grader_cli.pictures.style import COLOURS, GREY

WORDS = ["the", "dog", "bit", "man", "cat", "saw"]
SENTENCE = ["the", "dog", "bit", "the", "man"]
# An invented table of width 2, as (angle in degrees, length). Lengths vary, so that ranking by
# distance or by dot product finds other neighbours than ranking by cosine.
TOY_TABLE = {
    "king": (24, 1.0),
    "queen": (33, 1.9),
    "prince": (12, 1.7),
    "crown": (5, 0.6),
    "lion": (60, 2.1),
    "wolf": (70, 1.0),
    "dog": (96, 1.5),
    "cat": (108, 0.8),
    "puppy": (88, 2.2),
    "apple": (150, 1.7),
    "bread": (168, 1.0),
}
TOY_WORDS = list(TOY_TABLE)
TOY_ROWS = np.array(
    [
        [length * math.cos(math.radians(angle)), length * math.sin(math.radians(angle))]
        for angle, length in TOY_TABLE.values()
    ]
)


@dataclass
class Neighbours(Panel):
    """values: for each word of the toy table, its rank among the neighbours from 1, or 0."""

    word: str

    def draw(self, axes: Axes, expected: Self) -> None:
        notes = [f" ({rank:.0f})" if rank else "" for rank in self.values]
        self._arrows(axes, notes, COLOURS[0])

    def draw_difference(self, axes: Axes, expected: Self) -> None:
        notes = [
            "" if mine == theirs else f"\n({_rank(mine)}, not {_rank(theirs)})"
            for mine, theirs in zip(self.values, expected.values, strict=True)
        ]
        self._arrows(axes, notes, COLOURS[3])

    def _arrows(self, axes: Axes, notes: list[str], accent: str) -> None:
        for word, row, note in zip(TOY_WORDS, TOY_ROWS, notes, strict=True):
            colour = COLOURS[1] if word == self.word else accent if note else GREY
            stands_out = colour != GREY
            arrow = {"arrowstyle": "-|>", "color": colour, "linewidth": 1.8 if stands_out else 0.8}
            axes.annotate("", tuple(row), (0, 0), arrowprops=arrow | {"shrinkA": 0, "shrinkB": 0})
            side = "left" if row[0] > 0.6 else "right" if row[0] < -0.6 else "center"
            x, y = row * (1 + 0.06 / np.linalg.norm(row))
            height = "bottom" if side == "center" else "center"
            axes.text(x, y, word + note, color=colour, ha=side, va=height)
        axes.set(xlim=(-2.2, 2.7), ylim=(-0.3, 2.7), xlabel="channel 0", ylabel="channel 1")
        axes.set_aspect("equal")


def _rank(value: float) -> str:
    return f"{value:.0f}" if value else "out"


@picture("embedding_lookup", "An embedding is a row of a table")
def lookup(learner: Learner) -> list[Panel]:
    """Each id picks one row. Both copies of "the" get the same vector, so nothing here records
    where a token stands."""
    table = torch.randn(len(WORDS), 12).clamp(-2, 2)
    ids = torch.tensor([WORDS.index(word) for word in SENTENCE])
    rows = learner.observe(Call(table, ids))
    by_id = Axis("id and token", [f"{id} {word}" for id, word in enumerate(WORDS)])
    channel = Axis("channel")
    return [
        Heatmap("the table", table, by_id, channel, limits=(-2, 2)),
        Heatmap(f"rows for {ids.tolist()}", rows, Axis("token", SENTENCE), channel, limits=(-2, 2)),
    ]


@picture("nearest_tokens", "Nearest tokens point the same way")
def nearest(learner: Learner) -> list[Panel]:
    """An invented table of width 2, with each row as an arrow and the three neighbours numbered.
    The cosine sees only the angle: "queen" is nearest to "king", though its tip is far away."""
    table = torch.from_numpy(TOY_ROWS).float()
    panels: list[Panel] = []
    for word in ("king", "dog"):
        ranks = torch.zeros(len(table))
        ranks[learner.observe(Call(table, TOY_WORDS.index(word), 3))] = torch.arange(1.0, 4.0)
        panels.append(Neighbours(f'neighbours of "{word}"', ranks, word))
    return panels
