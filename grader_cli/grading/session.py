"""Set up the processes that grading needs, in the order that keeps solutions out of workers."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from grader_cli.course import Course, Module
from grader_cli.running.startup import import_torch

if TYPE_CHECKING:
    from grader_cli.grading.judge import Judge


@contextmanager
def open_judge(
    course: Course, modules: Sequence[Module], seed: int | None = None, debug: bool = False
) -> Iterator["Judge"]:
    """Give a judge that can grade any number of folders. With `debug` there is no worker."""
    preload = sorted({name for module in modules for name in module.preload})
    import_torch(preload)
    from grader_cli.running.launchers import open_launcher

    launcher = None if debug else open_launcher(preload)
    try:
        from grader_cli.grading.judge import Judge

        yield Judge(course, launcher, course.manifest.seed if seed is None else seed)
    finally:
        if launcher:
            launcher.close()
