"""What a learner's folder offers for grading, and what to say when that is not plain."""

from collections.abc import Iterable
from pathlib import Path

from grader_cli.course import Course, Module
from grader_cli.course.stubs import stub
from grader_cli.errors import nearest
from grader_cli.record import Diagnosis, Notice
from grader_cli.running.messages import Provided, WorkFile
from grader_cli.running.wire import printable
from grader_cli.workspace import candidates, work_file


def known_good(course: Course, modules: Iterable[Module]) -> dict[str, Provided]:
    return {
        module.import_name: Provided(course.solution(module), module.exercise_names)
        for module in modules
    }


def own_files(course: Course, modules: Iterable[Module], folder: Path) -> dict[str, WorkFile]:
    return {
        module.import_name: WorkFile(path, stub(course, module))
        for module in modules
        if (path := work_file(course, module, folder)).is_file()
    }


def absence(module: Module, folder: Path) -> Diagnosis:
    """Say why there is no file to grade."""
    if copies := candidates(module, folder):
        message = f"It is unclear which file counts: {_listed(copies)}."
        advice = f"Rename the right one to {_proper_name(module, copies[0].name)}."
        return Diagnosis("mistake", "ambiguous-file", message, advice)
    # Course files have a common shape, so only one that starts alike can be a renamed copy.
    prefix = module.id.lower()
    others = [file.name for file in folder.glob("*.*") if file.name.lower().startswith(prefix)]
    others = [name for name in others if not name.endswith(".md")]
    if guess := nearest(module.file_name, others):
        advice = f"If {printable(guess)} is your work, rename it to {_proper_name(module, guess)}."
    else:
        advice = "`grade init` with this folder adds the missing stubs and overwrites nothing."
    message = f"There is no file {module.file_name} in this folder."
    return Diagnosis("mistake", "missing-file", message, advice)


def choice_notices(module: Module, chosen: Path) -> list[Notice]:
    if not chosen.is_file():
        return []
    if chosen.name not in module.work_names:
        words = f"{_listed([chosen])} was graded as {_proper_name(module, chosen.name)}."
        return [Notice("renamed-file", words)]
    # The .py file gives way to a notebook only while it is the stub.
    others = candidates(module, chosen.parent)
    others = [
        path for path in others if path.name != module.file_name and not path.samefile(chosen)
    ]
    words = f"Not graded: {_listed(others)}. To use a copy, give it the name {chosen.name}."
    return [Notice("other-copies", words)] if others else []


def _proper_name(module: Module, name: str) -> str:
    return module.import_name + (".ipynb" if name.lower().endswith(".ipynb") else ".py")


def _listed(paths: list[Path]) -> str:
    return printable(", ".join(path.name for path in paths), 200)
