"""Pictures for module 2."""

from grader_cli.checks import Call, Learner
from grader_cli.pictures import Axis, Curves, Heatmap, Panel, picture

LENGTH, WIDTH = 100, 64
POSITION = Axis("position")


@picture("get_sinusoidal_encoding", "The sinusoidal table")
def table(learner: Learner) -> list[Panel]:
    """Each row is the vector of one position. Columns on the left swing fast and tell neighbours
    apart; those on the right move slowly and give the rough place."""
    values = learner.observe(Call(LENGTH, WIDTH))
    columns = [8, 9, 24]
    names = [f"column {column}" for column in columns]
    return [
        Heatmap(f"{LENGTH} positions, width {WIDTH}", values, POSITION, Axis("column")),
        Curves(
            "three of its columns",
            values[:, columns].T,
            range(LENGTH),
            "position",
            "value",
            names,
            styles=["-", "--", "-"],
        ),
    ]


@picture("get_sinusoidal_encoding", "Similarity depends on distance alone")
def similarity(learner: Learner) -> list[Panel]:
    """The dot product of two rows is constant along each diagonal, so every position sees the same
    curve around itself. It falls with distance, but not steadily."""
    values = learner.observe(Call(LENGTH, WIDTH))
    products = values @ values.T
    rows = [20, 60]
    names = [f"with position {row}" for row in rows]
    return [
        Heatmap("dot products of all rows", products, POSITION, POSITION, "amount"),
        Curves("rows 20 and 60", products[rows], range(LENGTH), "position", "dot product", names),
    ]


@picture("shift_matrix", "Moving along the table is a rotation")
def shift(learner: Learner) -> list[Panel]:
    """Each 2-by-2 block turns one sine and its cosine. A longer shift turns them further, and the
    slow pairs at the bottom right hardly move."""
    rows, columns = Axis("output column"), Axis("input column")
    return [
        Heatmap(f"shift by {k}", learner.observe(Call(k, 12)), rows, columns, limits=(-1, 1))
        for k in (1, 5, 25)
    ]
