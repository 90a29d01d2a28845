"""Arithmetic in quiz files: Python's syntax for numbers, evaluated by simpleeval, never `eval`."""

import ast
import math
import operator
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import simpleeval

from grader_cli.errors import did_you_mean

Number = int | float
Value = Number | tuple[int, ...]

MAX_LENGTH = 500
LARGEST = 1e300


class ExpressionError(Exception):
    pass


def _power(base: Number, exponent: Number) -> Number:
    estimate = math.pow(base, exponent)  # overflows at once where 9 ** 9 ** 9 would hang
    return base**exponent if exponent >= 0 else estimate


def _round(value: Number, digits: int | None = None) -> Number:
    if digits is None:
        return round(value)
    return round(value, max(-300, min(digits, 300)))  # round(1, -10**9) would hang


CONSTANTS = {"pi": math.pi}
FUNCTIONS: dict[str, Callable[..., Number]] = {
    "abs": abs,
    "acos": math.acos,
    "asin": math.asin,
    "atan": math.atan,
    "ceil": math.ceil,
    "cos": math.cos,
    "degrees": math.degrees,
    "exp": math.exp,
    "floor": math.floor,
    "log": math.log,
    "log2": math.log2,
    "log10": math.log10,
    "max": max,
    "min": min,
    "radians": math.radians,
    "round": _round,
    "sin": math.sin,
    "sqrt": math.sqrt,
    "tan": math.tan,
    "tanh": math.tanh,
}
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: _power,
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
    ast.Not: operator.not_,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_SYNTAX = (
    *(ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.And, ast.Or, ast.Compare, ast.IfExp),
    *(ast.Call, ast.Name, ast.Load, ast.Constant, *_OPERATORS),
)
_EVALUATOR = simpleeval.SimpleEval(_OPERATORS, FUNCTIONS)


@cache
def _parse(source: str) -> ast.expr:
    """Parse an expression. Only the whole of one may be a tuple, which is a shape."""
    if len(source) > MAX_LENGTH:
        raise ExpressionError(f"an expression may have {MAX_LENGTH} characters at most")
    try:
        tree = ast.parse(" ".join(source.split()), mode="eval").body
    except (SyntaxError, RecursionError, MemoryError) as error:
        raise ExpressionError(f"`{source}` is not an expression") from error
    for part in tree.elts if isinstance(tree, ast.Tuple) else [tree]:
        for node in ast.walk(part):
            _refuse_other_syntax(node, source)
    return tree


def _refuse_other_syntax(node: ast.AST, source: str) -> None:
    if isinstance(node, ast.BitXor):
        raise ExpressionError(f"write a power with **, not ^, in `{source}`")
    is_text = isinstance(node, ast.Constant) and type(node.value) not in (int, float)
    if is_text or not isinstance(node, _SYNTAX):
        raise ExpressionError(f"`{source}` may hold only numbers, parameters and arithmetic")
    if isinstance(node, ast.Call) and (name := ast.unparse(node.func)) not in FUNCTIONS:
        raise ExpressionError(f"there is no function `{name}`.{did_you_mean(name, FUNCTIONS)}")


@cache
def names_in(source: str) -> frozenset[str]:
    """List the parameters that an expression reads. Raises ExpressionError if it is malformed."""
    nodes = list(ast.walk(_parse(source)))
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    names = {node.id for node in nodes if isinstance(node, ast.Name) and node not in called}
    return frozenset(names - CONSTANTS.keys())


def evaluate_number(source: str, values: Mapping[str, Number]) -> Number:
    tree = _parse(source)
    if isinstance(tree, ast.Tuple):
        raise ExpressionError(f"`{source}` is not one number. Write numbers without commas")
    return _evaluate(source, tree, values)


def evaluate_shape(source: str, values: Mapping[str, Number]) -> tuple[int, ...]:
    tree = _parse(source)
    if not isinstance(tree, ast.Tuple):
        raise ExpressionError(f"`{source}` is not a shape. Write one as (B, T) or (T,)")
    sizes = tuple(_evaluate(source, size, values) for size in tree.elts)
    if any(size < 0 or size != int(size) for size in sizes):
        raise ExpressionError(f"`{source}` gives {sizes}, but sizes are whole numbers from 0 up")
    return tuple(int(size) for size in sizes)


def _evaluate(source: str, tree: ast.expr, values: Mapping[str, Number]) -> Number:
    _EVALUATOR.names = {**CONSTANTS, **values}
    try:
        result = _EVALUATOR.eval(source, tree)
        if not abs(result) < LARGEST:
            raise OverflowError("the result is too large")
    except (
        ArithmeticError,
        ValueError,
        TypeError,
        RecursionError,
        simpleeval.InvalidExpression,
    ) as error:
        raise ExpressionError(f"`{source}` fails: {error}") from error
    # 512 / 8 should print as 64, and a comparison counts as 0 or 1.
    return int(result) if result == int(result) and abs(result) < 2**53 else result
