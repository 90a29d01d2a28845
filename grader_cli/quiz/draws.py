"""The parameters of a question: every draw that it allows, and the answer for one of them."""

import itertools
import math
import random
import re
from collections.abc import Iterator, Mapping, Sequence

from grader_cli.quiz.expressions import (
    ExpressionError,
    Number,
    Value,
    evaluate_number,
    evaluate_shape,
    names_in,
)
from grader_cli.quiz.schema import Numeric, Question, Range, Shape
from grader_cli.quiz.yamlfile import Where

MAX_DRAWS = 2000  # few enough for `grade check` to try them all

Draw = dict[str, Number]

_NUMBER = re.compile(r"[-+]?((0|[1-9][0-9]{0,17})(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]{1,2})?")


class DrawError(Exception):
    """A question cannot be drawn. `where` leads from the question to the field at fault."""

    def __init__(self, where: Where, cause: str, draw: Mapping[str, Number] | None = None) -> None:
        values = ", ".join(f"{name} = {value:.10g}" for name, value in (draw or {}).items())
        super().__init__(f"{cause}, when {values}." if values else f"{cause}.")
        self.where = where


def is_number(text: str) -> bool:
    return _NUMBER.fullmatch(text) is not None


def count_draws(question: Question) -> int:
    """Count the combinations of values, before `require` rules any out."""
    return math.prod(
        max(0, (param.last - param.first) // param.step + 1)
        if isinstance(param, Range)
        else len(param)
        for param in question.params.values()
        if not isinstance(param, str)
    )


def draws(question: Question, rng: random.Random | None = None) -> Iterator[Draw]:
    """Yield every draw that `require` allows: shuffled by `rng`, or else in order."""
    pools = {
        name: _pool(param) for name, param in question.params.items() if not isinstance(param, str)
    }
    combinations = list(itertools.product(*pools.values()))
    if rng:
        rng.shuffle(combinations)
    found = False
    for combination in combinations:
        draw = _complete(question, dict(zip(pools, combination, strict=True)))
        if draw is not None:
            found = True
            yield draw
    if not found:
        raise DrawError(("require",), "no draw meets `require`")


def _pool(param: list[str] | Range) -> Sequence[Number]:
    if isinstance(param, Range):
        return range(param.first, param.last + 1, param.step)
    return [evaluate_number(value, {}) for value in param]


def _complete(question: Question, draw: Draw) -> Draw | None:
    """Add the derived parameters. `require` is tested early, so it can guard their formulas."""
    condition = question.require
    derived = ((name, param) for name, param in question.params.items() if isinstance(param, str))
    while True:
        if condition and names_in(condition) <= draw.keys():
            if not _number(condition, draw, ("require",)):
                return None
            condition = None
        if (following := next(derived, None)) is None:
            return draw
        name, formula = following
        draw[name] = _number(formula, draw, ("params", name))


def _number(source: str, draw: Draw, where: Where) -> Number:
    try:
        return evaluate_number(source, draw)
    except ExpressionError as error:
        raise DrawError(where, str(error), draw) from error


def answer_for(question: Numeric | Shape, draw: Draw, mistake: int | None = None) -> Value:
    """Compute the right answer or, given its index, the answer of a known mistake."""
    where: Where = ("answer",) if mistake is None else ("mistakes", mistake, "answer")
    source = question.answer if mistake is None else question.mistakes[mistake].answer
    if isinstance(question, Numeric):
        return _number(source, draw, where)
    try:
        return evaluate_shape(source, draw)
    except ExpressionError as error:
        raise DrawError(where, str(error), draw) from error


def margin(question: Numeric, target: Number) -> float:
    """Give how far from `target` an answer may be."""
    amount = float(question.tolerance.removesuffix("%"))
    return abs(target) * amount / 100 if question.tolerance.endswith("%") else amount


def matches(question: Numeric | Shape, given: Value, target: Value) -> bool:
    if isinstance(question, Shape) or isinstance(given, tuple) or isinstance(target, tuple):
        return given == target
    # In floats 1.1 - 1.0 is more than 0.1, and an answer on the edge should count.
    return abs(given - target) <= margin(question, target) * (1 + 1e-9)
