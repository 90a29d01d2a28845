"""A learner's folder: finding it, and the file in it that counts for each module."""

from pathlib import Path

from grader_cli.course import Course, Module
from grader_cli.errors import GradeError
from grader_cli.reading.copies import original_name


def find_workspace(course: Course, given: Path | None = None) -> Path | None:
    """Find the folder that holds the learner's files.

    Without `given`, that is the first of here, ./exercises, and the same two for each parent.
    """
    if given and not given.is_dir():
        raise GradeError(f"{given} is not a folder.")
    starts = [given.resolve()] if given else [Path.cwd(), *Path.cwd().parents]
    for start in starts:
        for folder in (start, start / "exercises"):
            if any(
                is_work(module, name) for name in _names_in(folder) for module in course.modules
            ):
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


def is_work(module: Module, file_name: str) -> bool:
    """Whether a file has one of the module's names, letter case and the marks of a copy aside."""
    names = map(str.lower, module.work_names)
    return module.id.lower() in file_name.lower() and original_name(file_name).lower() in names


def candidates(module: Module, folder: Path) -> list[Path]:
    paths = (folder / name for name in _names_in(folder) if is_work(module, name))
    return sorted(path for path in paths if path.is_file())


def _names_in(folder: Path) -> list[str]:
    try:
        return [path.name for path in folder.iterdir()]
    except OSError:
        return []


def work_file(course: Course, module: Module, folder: Path) -> Path:
    """Choose what to grade: the .py file or, if that is still the stub, a notebook or a copy."""
    script, *notebooks = (folder / name for name in module.work_names)
    others = [path for path in candidates(module, folder) if path != script]
    if script.is_file() and not (others and _holds_stub(course, module, script)):
        return script
    begun = [path for path in others if not _holds_stub(course, module, path)] or others
    named = [path for path in notebooks if path in begun]
    return named[0] if named else begun[0] if len(begun) == 1 else script


def _holds_stub(course: Course, module: Module, path: Path) -> bool:
    from grader_cli.course.blank import MAX_BYTES, is_blank

    try:
        with path.open("rb") as file:
            return is_blank(course, module, file.read(MAX_BYTES + 1), path.suffix)
    except OSError:
        return False


def last_saved(course: Course, modules: list[Module], folder: Path) -> Module:
    """Find the module that was worked on last, or give the first if all are still stubs."""
    times = {
        module: path.stat().st_mtime
        for module in modules
        if (path := work_file(course, module, folder)).is_file()
        and not _holds_stub(course, module, path)
    }
    return max(times, key=times.__getitem__, default=modules[0])
