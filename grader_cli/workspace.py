"""A learner's folder: finding it, filling a new one, and starting a module again."""

import itertools
import os
from pathlib import Path

from grader_cli.course import Course, Module
from grader_cli.course.files import read_text
from grader_cli.errors import GradeError
from grader_cli.files import replace_file


def find_workspace(course: Course, given: Path | None = None) -> Path | None:
    """Find the folder that holds the learner's files.

    Without `given`, that is the first of here, ./exercises, and the same two for each parent.
    """
    if given and not given.is_dir():
        raise GradeError(f"{given} is not a folder.")
    starts = [given.resolve()] if given else [Path.cwd(), *Path.cwd().parents]
    names = [name for module in course.modules for name in module.work_names]
    for start in starts:
        for folder in (start, start / "exercises"):
            if any((folder / name).exists() for name in names):
                return folder
    return given.resolve() if given else None


def require_workspace(course: Course, given: Path | None = None) -> Path:
    folder = find_workspace(course, given)
    if folder is None:
        raise GradeError(
            "There are no exercise files here, in ./exercises or in a folder above. "
            "Make a workspace with `grade init DIR`, or name yours with --dir."
        )
    return folder


def work_file(course: Course, module: Module, folder: Path) -> Path:
    """Choose what to grade: the .py file, or a notebook if that is absent or still the stub."""
    script, *notebooks = (folder / name for name in module.work_names)
    notebook = next((path for path in notebooks if path.is_file()), None)
    if notebook and (not script.is_file() or _holds_stub(course, module, script)):
        return notebook
    return script


def _holds_stub(course: Course, module: Module, path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return is_stub(course, module, file.read(2**20))
    except OSError:
        return False


def is_stub(course: Course, module: Module, content: bytes) -> bool:
    import ast

    from grader_cli.course.outline import adds_nothing
    from grader_cli.course.stubs import stub

    fresh = stub(course, module)
    try:
        # The size keeps the parser, which is not confined here, away from anything outlandish.
        is_small = len(content) < 4 * len(fresh.encode())
        return is_small and adds_nothing(ast.parse(content), ast.parse(fresh))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False


def last_saved(course: Course, modules: list[Module], folder: Path) -> Module:
    """Find the module that was worked on last, or give the first if all are still stubs."""
    from grader_cli.course.stubs import stub

    times = {
        module: path.stat().st_mtime
        for module in modules
        if (path := work_file(course, module, folder)).is_file()
        and path.read_bytes() != stub(course, module).encode()
    }
    return max(times, key=times.__getitem__, default=modules[0])


def create_workspace(course: Course, folder: Path) -> tuple[list[Path], list[Path]]:
    """Write each stub and lesson that `folder` lacks. Gives the files written and those kept."""
    from grader_cli.course.lessons import lesson_paths
    from grader_cli.course.stubs import stub

    # The stubs come from the solutions, since a learner may have edited the course's exercises/.
    stubs = {folder / module.file_name: stub(course, module) for module in course.modules}
    lessons = [path for module in course.modules for path in lesson_paths(course, module).values()]
    files = stubs | {folder / path.name: read_text(path) for path in lessons}
    written, kept = [], []
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for path, text in files.items():
            if _write_new(path, text.encode()):
                written.append(path)
            else:
                kept.append(path)
    except OSError as error:
        raise GradeError(f"Cannot write to {folder}: {error.strerror}.") from error
    return written, kept


def reset_module(course: Course, module: Module, folder: Path) -> Path | None:
    """Put a module's stub back. Gives the copy of what it replaced, if that was any different."""
    from grader_cli.course.stubs import stub

    path, fresh = folder / module.file_name, stub(course, module).encode()
    backup = None
    try:
        work = path.read_bytes() if path.exists() else fresh
        if work != fresh:
            (folder / "backups").mkdir(exist_ok=True)
            # Under its own name, a copy would make backups/ look like a workspace.
            names = (folder / "backups" / f"{path.stem}.{n}.py" for n in itertools.count(1))
            backup = next(name for name in names if _write_new(name, work))
        replace_file(path, fresh)
    except OSError as error:
        raise GradeError(f"Cannot reset {path}: {error.strerror}. It is as it was.") from error
    return backup


def _write_new(path: Path, content: bytes) -> bool:
    try:
        file = path.open("xb")
    except FileExistsError:
        return False
    try:
        with file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
    except BaseException:
        path.unlink()  # half a file would pass for the learner's work next time
        raise
    return True
