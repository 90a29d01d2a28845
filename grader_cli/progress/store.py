"""Read and change the progress file, so that neither a crash nor a second command loses data."""

import itertools
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from grader_cli.errors import GradeError
from grader_cli.files import replace_file
from grader_cli.progress.model import FORMAT, Progress

LOCK_SECONDS = 10


class _Version(msgspec.Struct):
    format: int


class _Damaged(Exception):
    pass


def store_path(workspace: Path) -> Path:
    return workspace / ".transformerlings" / "progress.json"


def load_progress(workspace: Path) -> Progress:
    """Read without waiting for a writer: the file is only ever replaced whole."""
    path = store_path(workspace)
    try:
        try:
            return _read(path)
        except _Damaged:
            with _locked(path):
                return _read_or_set_aside(path)
    except OSError as error:
        raise GradeError(f"Cannot read {path}: {error.strerror}.") from error


@contextmanager
def editing(workspace: Path) -> Iterator[Progress]:
    """Hold the lock while the caller changes the progress, then write it back."""
    path = store_path(workspace)
    try:
        path.parent.mkdir(exist_ok=True)
        with _locked(path):
            progress = _read_or_set_aside(path)
            yield progress
            replace_file(path, msgspec.json.format(msgspec.json.encode(progress), indent=1) + b"\n")
    except OSError as error:
        raise GradeError(f"Cannot write {path}: {error.strerror or error}.") from error


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    from filelock import FileLock, Timeout  # slow to import, and a reader does without

    try:
        with FileLock(path.with_suffix(".lock"), timeout=LOCK_SECONDS):
            yield
    except Timeout as error:
        raise GradeError(f"Another command has held {path} for {LOCK_SECONDS} s.") from error


def _read(path: Path) -> Progress:
    try:
        content = path.read_bytes().removeprefix(b"\xef\xbb\xbf")
    except (FileNotFoundError, NotADirectoryError):
        return Progress(FORMAT)
    try:
        found = msgspec.json.decode(content, type=_Version).format
        if found > FORMAT:
            raise GradeError(
                f"{path} has format {found}, and this version reads up to format {FORMAT}. "
                "Upgrade transformerlings."
            )
        return msgspec.json.decode(content, type=Progress)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise _Damaged(error) from error


def _read_or_set_aside(path: Path) -> Progress:
    try:
        return _read(path)
    except _Damaged as damage:
        names = (path.with_name(f"progress.damaged-{n}.json") for n in itertools.count(1))
        aside = path.rename(next(name for name in names if not name.exists()))
        print(
            f"Warning: {path} is damaged ({damage}). It is kept as {aside.name}, "
            "and progress starts again.",
            file=sys.stderr,
        )
        return Progress(FORMAT)
