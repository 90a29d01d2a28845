"""A learner's folder: finding it, and filling a new one with stubs."""

from pathlib import Path

from grader_cli.course import Course
from grader_cli.errors import GradeError


def find_workspace(course: Course, given: Path | None = None) -> Path | None:
    """Find the folder that holds the learner's files.

    Without `given`, that is the first of here, ./exercises, and the same two for each parent.
    """
    if given and not given.is_dir():
        raise GradeError(f"{given} is not a folder.")
    starts = [given.resolve()] if given else [Path.cwd(), *Path.cwd().parents]
    for start in starts:
        for folder in (start, start / "exercises"):
            if any((folder / module.file_name).exists() for module in course.modules):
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


def create_workspace(course: Course, folder: Path) -> tuple[list[Path], list[Path]]:
    """Write each stub that `folder` lacks. Returns the files written and the files left alone."""
    from grader_cli.course.stubs import stub

    # The stubs come from the solutions, since a learner may have edited the course's exercises/.
    stubs = {folder / module.file_name: stub(course, module) for module in course.modules}
    written, kept = [], []
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for path, text in stubs.items():
            if _write_new(path, text):
                written.append(path)
            else:
                kept.append(path)
    except OSError as error:
        raise GradeError(f"Cannot write to {folder}: {error.strerror}.") from error
    return written, kept


def _write_new(path: Path, text: str) -> bool:
    try:
        file = path.open("x", encoding="utf-8", newline="\n")
    except FileExistsError:
        return False
    try:
        with file:
            file.write(text)
    except BaseException:
        path.unlink()  # half a stub would pass for the learner's work next time
        raise
    return True
