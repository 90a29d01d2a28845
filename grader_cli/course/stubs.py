"""Make a learner's stub from a solution, by replacing each marked region with a TODO."""

import ast
import re
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from grader_cli.course.manifest import Course, Module
from grader_cli.course.outline import definitions
from grader_cli.errors import CourseError

BEGIN = re.compile(r"(\s*)### BEGIN SOLUTION\b:?(.*)")
END = re.compile(r"\s*### END SOLUTION\s*")
MORE_WORDS = re.compile(r"\s*### (.*)")
LOOKS_LIKE_A_MARKER = re.compile(r"#\s*(BEGIN|END)\s+SOLUTION", re.IGNORECASE)
WIDTH = 100


@dataclass
class Region:
    """The lines from one marker to the other, counted from 1, and the words of the TODO."""

    first: int
    last: int
    indent: str
    todo: str


def stub(course: Course, module: Module) -> str:
    return make_stub(course.solution(module), str(course.solution_path(module)))


@cache
def make_stub(solution: str, file: str) -> str:
    def placeholder(owner: str, indent: str, code: list[str]) -> list[str]:
        return [f'{indent}raise NotImplementedError("{owner}")']

    return _rewrite(solution, file, placeholder)


def with_bare_markers(solution: str, file: str) -> str:
    """Move each marker's words into a TODO above it: nbgrader drops the marker's whole line."""

    def marked(owner: str, indent: str, code: list[str]) -> list[str]:
        return [f"{indent}### BEGIN SOLUTION", *code, f"{indent}### END SOLUTION"]

    return _rewrite(solution, file, marked)


def _rewrite(solution: str, file: str, fill: Callable[[str, str, list[str]], list[str]]) -> str:
    """Replace each region by its TODO, and what `fill` makes of its owner, indent and code."""
    try:
        tree = ast.parse(solution)
    except SyntaxError as error:
        raise CourseError(f"{file}, line {error.lineno}: {error.msg}.") from error
    lines = solution.split("\n")
    for region in reversed(_find_regions(lines, file)):
        owner = _owner(tree, region)
        if not owner:
            raise CourseError(f"{file}, line {region.first}: a region must lie inside a function.")
        todo = textwrap.wrap(
            region.todo,
            WIDTH,
            initial_indent=f"{region.indent}# TODO: ",
            subsequent_indent=f"{region.indent}# ",
        )
        inside = lines[region.first : region.last - 1]
        code = [line for line in inside if not MORE_WORDS.fullmatch(line)]
        lines[region.first - 1 : region.last] = [*todo, *fill(owner, region.indent, code)]
    return "\n".join(lines)


def _find_regions(lines: list[str], file: str) -> list[Region]:
    regions: list[Region] = []
    current: Region | None = None
    for number, line in enumerate(lines, start=1):
        where = f"{file}, line {number}"
        if begin := BEGIN.fullmatch(line):
            if current:
                raise CourseError(f"{where}: the region from line {current.first} is still open.")
            if not begin[2].strip():
                raise CourseError(f"{where}: say what to do, after '### BEGIN SOLUTION:'.")
            current = Region(number, number, begin[1], begin[2].strip())
        elif END.fullmatch(line):
            if not current:
                raise CourseError(f"{where}: this region ends but never began.")
            current.last = number
            regions.append(current)
            current = None
        elif LOOKS_LIKE_A_MARKER.search(line):
            # Passing over a mistyped marker would hand the solution to learners.
            forms = "'### BEGIN SOLUTION: ...' or '### END SOLUTION'"
            raise CourseError(f"{where}: write {forms}, on a line of its own.")
        elif current and number == current.last + 1 and (more := MORE_WORDS.fullmatch(line)):
            current.todo += f" {more[1].strip()}"
            current.last = number
    if current:
        raise CourseError(f"{file}, line {current.first}: this region never ends.")
    return regions


def _owner(scope: ast.Module | ast.ClassDef, region: Region) -> str:
    """Name the function or method that holds the region, or give "" when none does."""
    for node in scope.body:
        if not isinstance(node, ast.FunctionDef | ast.ClassDef):
            continue
        if node.lineno < region.first <= (node.end_lineno or 0):
            if isinstance(node, ast.FunctionDef):
                return node.name
            method = _owner(node, region)
            return method and f"{node.name}.{method}"
    return ""


def solution_of(course: Course, module: Module, exercise: str) -> str:
    """Give one exercise's reference code, without the markers of its regions."""
    solution = course.solution(module)
    source = ast.get_source_segment(solution, definitions(ast.parse(solution))[exercise]) or ""
    return "\n".join(line for line in source.split("\n") if not MORE_WORDS.fullmatch(line))
