"""Tell a file or a notebook that is as it was handed out from one that holds work."""

import ast
import warnings

from grader_cli.course.manifest import Course, Module
from grader_cli.course.outline import adds_nothing, definitions, is_untouched
from grader_cli.course.stubs import stub
from grader_cli.reading.ipynb import cells_in
from grader_cli.reading.python import UNPARSABLE, parse_cell, script_text
from grader_cli.reading.text import MB, UnreadableFile

MAX_BYTES = 4 * MB


def is_blank(course: Course, module: Module, content: bytes, suffix: str) -> bool:
    fresh = stub(course, module)
    if content == fresh.encode():
        return True
    if len(content) > MAX_BYTES:
        return False
    is_script = suffix.lower() == ".py"
    try:
        cells = [] if is_script else cells_in(content, "")
        sources = [script_text(content)] if is_script else [cell.source for cell in cells]
        # The size keeps the parser, which is not confined here, away from anything outlandish.
        if sum(map(len, sources)) > 4 * len(fresh) + 20_000:
            return False
        with warnings.catch_warnings(action="ignore"):
            trees = [parse_cell(source, "") for source in sources]
        given = ast.parse(fresh)
        return adds_nothing(trees[0], given) if is_script else _defines_nothing_new(trees, given)
    except (UnreadableFile, *UNPARSABLE):
        return False


def _defines_nothing_new(cells: list[ast.Module], given: ast.Module) -> bool:
    """A notebook also has cells of its own that set things up, and a function for each question."""
    stubs = definitions(given)
    return all(
        is_untouched(node, stubs[name]) if name in stubs else not _returns(node)
        for cell in cells
        for name, node in definitions(cell).items()
    )


def _returns(node: ast.AST) -> bool:
    return any(isinstance(each, ast.Return) for each in ast.walk(node))
