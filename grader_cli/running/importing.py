"""Import a learner's file, with known-good code standing in for their earlier modules."""

import __future__

import ast
import errno
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

from grader_cli.running.messages import Provided, Submission
from grader_cli.running.notebooks import NotebookRun

MAX_SOURCE_BYTES = 2**20


def parse_file(path: Path) -> ast.Module:
    with path.open("rb") as file:
        source = file.read(MAX_SOURCE_BYTES + 1)
    if len(source) > MAX_SOURCE_BYTES:
        raise OSError(errno.EFBIG, f"{path.name} is over the limit of 1 MB for a source file")
    return ast.parse(source, str(path))


def run_file(tree: ast.Module, path: Path, module: ModuleType) -> None:
    """Run a file's statements in turn, passing over a demo that calls what is still a stub."""
    module.__file__ = str(path)
    compile(tree, path, "exec", dont_inherit=True)  # finds the syntax errors that parsing leaves
    flags = 0
    skipped_names: set[str] = set()
    for statement in tree.body:
        code = compile(ast.Module([statement], []), path, "exec", flags, dont_inherit=True)
        flags |= code.co_flags & __future__.annotations.compiler_flag
        try:
            exec(code, vars(module))
        except (NotImplementedError, NameError) as error:
            if isinstance(error, NameError) and error.name not in skipped_names:
                raise
            skipped_names |= {
                node.id
                for node in ast.walk(statement)
                if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
            }


class SiblingImporter(MetaPathFinder, Loader):
    """Resolves the import of one course file from another."""

    def __init__(self, submission: Submission) -> None:
        self.folder = submission.folder
        self.provided = submission.provided
        self.notebooks = submission.notebooks

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in self.provided or name in self.notebooks else None

    def exec_module(self, module: ModuleType) -> None:
        if provided := self.provided.get(module.__name__):
            _fill(module, provided, self._run_own)
        else:
            self._run_own(module)

    def _run_own(self, module: ModuleType) -> None:
        if notebook := self.notebooks.get(module.__name__):
            NotebookRun(notebook, module, (KeyboardInterrupt,)).run()
        elif (path := self.folder / f"{module.__name__}.py").exists():
            run_file(parse_file(path), path, module)


def _fill(module: ModuleType, provided: Provided, run_own: Callable[[ModuleType], None]) -> None:
    """Give a module the known-good exercises, and any other name from the learner's own file."""
    reference: dict[str, Any] = {"__name__": module.__name__}
    exec(compile(provided.source, f"<course {module.__name__}>", "exec"), reference)
    exercises = {name: reference[name] for name in provided.exercises}
    vars(module).update(exercises)

    @cache
    def own_names() -> dict[str, Any]:
        own = ModuleType(module.__name__)
        run_own(own)
        vars(own).update(exercises)  # their helpers get the known-good code too
        return vars(own)

    def find(name: str) -> Any:
        if name == "__all__":
            names = reference
            with suppress(Exception):  # `import *` must not suffer from an old, broken file
                names = reference | own_names()
            vars(module).update({key: names[key] for key in names if not key.startswith("_")})
        elif not name.startswith("__") and name in (names := reference | own_names()):
            return names[name]
        raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")

    vars(module)["__getattr__"] = find


def install(submission: Submission) -> SiblingImporter:
    importer = SiblingImporter(submission)
    sys.meta_path.insert(0, importer)
    # Last, so that a random.py beside the work hides nothing.
    sys.path.append(str(submission.folder))
    return importer


def uninstall(importer: SiblingImporter, submission: Submission) -> None:
    sys.meta_path.remove(importer)
    with suppress(ValueError):
        sys.path.remove(str(submission.folder))
    for name in (submission.import_name, *submission.provided, *submission.notebooks):
        sys.modules.pop(name, None)
