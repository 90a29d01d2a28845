"""Run a learner's notebook as a module. An error costs only what it leaves undefined."""

import __future__

import ast
import linecache
import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any

from grader_cli.course.outline import Definition, definitions, is_untouched
from grader_cli.running.cells import parse_cell
from grader_cli.running.frames import cell_file
from grader_cli.running.ipynb import Cell, read_cells
from grader_cli.running.messages import Notebook

API = "grader_cli.notebook"
IMPORTS = ast.Import | ast.ImportFrom
# What a cell that cannot be parsed was meant to define.
DEFINES = re.compile(r"^(?:[ \t]*(?:def|class)\s+(\w+)|(\w+)\s*=)", re.MULTILINE)

Step = tuple[ast.stmt, str]  # a statement, and the name of its cell's file


class NotebookRun:
    def __init__(
        self, notebook: Notebook, module: ModuleType, passed_on: tuple[type[BaseException], ...]
    ) -> None:
        self.notebook = notebook
        self.namespace = vars(module)
        self.passed_on = passed_on
        self.stub = ast.parse(notebook.stub)
        self.stubs = definitions(self.stub)
        self.flags = 0
        self.ran: list[ast.stmt] = []
        self.failed: list[tuple[Step, BaseException]] = []
        self.errors: dict[str, BaseException] = {}

    def run(self) -> ast.Module:
        """Run the cells from the top, and give the statements that ran."""
        cells = read_cells(self.notebook.path)
        self.namespace.update(__file__=str(self.notebook.path), display=_nothing)
        with _inert_api(), warnings.catch_warnings(action="ignore"):
            for statement in self.stub.body:  # the cell of imports may be deleted or moved
                if isinstance(statement, IMPORTS):
                    self._execute((statement, "<course stub>"))
            steps = [step for cell in cells for step in self._steps(cell)]
            for step in self._worth_running(steps):
                self._execute(step)
            self._retry_what_came_too_early()
        return ast.Module(self.ran, [])

    def lost(self) -> dict[str, BaseException]:
        """For each name that an error left undefined, or still a stub, that error."""
        last = definitions(ast.Module(self.ran, []))
        return {
            name: error
            for name, error in self.errors.items()
            if name not in self.namespace or (name in last and self._is_stub(last[name]))
        }

    def _steps(self, cell: Cell) -> list[Step]:
        file = cell_file(self.notebook.path, cell.number)
        lines = [f"{line}\n" for line in cell.source.split("\n")]
        linecache.cache[file] = (len(cell.source), None, lines, file)
        try:
            return [(statement, file) for statement in parse_cell(cell.source, file).body]
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            self.errors |= {one or other: error for one, other in DEFINES.findall(cell.source)}
            return []

    def _worth_running(self, steps: list[Step]) -> Iterator[Step]:
        defined = {node.name for node, _ in steps if isinstance(node, Definition)}
        for statement, file in steps:
            if isinstance(statement, Definition):
                # A spare copy of the blank cell must not undo the answer.
                if not (statement.name in self.namespace and self._is_stub(statement)):
                    yield statement, file
            elif not self.notebook.definitions_only or _is_setting_up(statement, defined):
                yield statement, file

    def _is_stub(self, definition: Definition) -> bool:
        stub = self.stubs.get(definition.name)
        return (
            stub is not None
            and is_untouched(definition, stub)
            and any(isinstance(node, ast.Raise) for node in ast.walk(definition))
        )

    def _execute(self, step: Step) -> None:
        statement, file = step
        try:
            code = compile(ast.Module([statement], []), file, "exec", self.flags, dont_inherit=True)
            self.flags |= code.co_flags & __future__.annotations.compiler_flag
            exec(code, self.namespace)
        except self.passed_on:
            raise
        except BaseException as error:
            self.failed.append((step, error))
            self.errors |= dict.fromkeys(_bound_by(statement), error)
        else:
            self.ran.append(statement)

    def _retry_what_came_too_early(self) -> None:
        """Cells get run in any order, so a definition may stand above a name that it needs."""
        while ready := [
            (step, error)
            for step, error in self.failed
            if isinstance(error, NameError)
            and error.name in self.namespace
            and _bound_by(step[0]) & self.lost().keys()
        ]:
            before = len(self.ran)
            for step, error in ready:
                self.failed.remove((step, error))
                self._execute(step)
            if len(self.ran) == before:
                return


def _bound_by(statement: ast.stmt) -> set[str]:
    if isinstance(statement, Definition):
        return {statement.name}
    if isinstance(statement, IMPORTS):
        return {alias.asname or alias.name.partition(".")[0] for alias in statement.names}
    names = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
    return {node.id for node in names if isinstance(node.ctx, ast.Store)}


def _is_setting_up(statement: ast.stmt, defined: set[str]) -> bool:
    """Whether this is an import, or an assignment that calls none of the notebook's own code."""
    if not isinstance(statement, ast.Assign | ast.AnnAssign):
        return isinstance(statement, IMPORTS)
    calls = (node.func for node in ast.walk(statement) if isinstance(node, ast.Call))
    return not any(isinstance(called, ast.Name) and called.id in defined for called in calls)


def _nothing(*args: Any, **kwargs: Any) -> None:
    pass


@contextmanager
def _inert_api() -> Iterator[None]:
    """Make the notebook's own calls of check() and quiz() do nothing."""
    inert = ModuleType(API)
    vars(inert).update(dict.fromkeys(("check", "check_answer", "quiz", "use_module"), _nothing))
    real = sys.modules.get(API)
    sys.modules[API] = inert
    try:
        yield
    finally:
        sys.modules.pop(API, None)
        if real:
            sys.modules[API] = real
