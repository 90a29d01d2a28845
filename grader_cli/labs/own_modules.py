"""Make each of a course's modules import as the learner's own file."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

from grader_cli.course import Course
from grader_cli.running.importing import parse_file, run_file


class _OwnImporter(MetaPathFinder, Loader):
    """Loads a file as grading does, so a demo that calls an unrelated stub is passed over."""

    def __init__(self, files: dict[str, Path]) -> None:
        self.files = files

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in self.files else None

    def exec_module(self, module: ModuleType) -> None:
        path = self.files[module.__name__]
        run_file(parse_file(path), path, module)


@contextmanager
def own_modules(course: Course, workspace: Path) -> Iterator[None]:
    files = {module.import_name: workspace / module.file_name for module in course.modules}
    importer = _OwnImporter(files)
    before = {name: sys.modules.pop(name) for name in files if name in sys.modules}
    sys.meta_path.insert(0, importer)
    sys.path.append(str(workspace))  # for their helper files; last, so that none hides a library
    try:
        yield
    finally:
        sys.path.remove(str(workspace))
        sys.meta_path.remove(importer)
        for name in files:
            sys.modules.pop(name, None)
        sys.modules.update(before)
