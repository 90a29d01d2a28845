"""The judge holds the graders and the solutions, and never runs a learner's code itself."""

from bdb import BdbQuit
from collections.abc import Collection
from contextlib import closing
from pathlib import Path

from grader_cli.course import Course, Module
from grader_cli.course.stubs import stub
from grader_cli.errors import nearest
from grader_cli.grading.examination import Examination
from grader_cli.grading.kit import ModuleKit
from grader_cli.record import Diagnosis, ModuleResult
from grader_cli.running.host import Host
from grader_cli.running.launchers import Launcher
from grader_cli.running.messages import LearnerCode, Notebook, Provided, Submission
from grader_cli.running.remote import RemoteCode
from grader_cli.running.wire import printable
from grader_cli.workspace import work_file


class Judge:
    def __init__(self, course: Course, launcher: Launcher | None, seed: int) -> None:
        self.course = course
        self.launcher = launcher
        self.seed = seed
        self.kits: dict[str, ModuleKit] = {}

    def kit(self, module: Module) -> ModuleKit:
        if module.id not in self.kits:
            self.kits[module.id] = ModuleKit(self.course, module, self.seed)
        return self.kits[module.id]

    def grade(
        self, module: Module, folder: Path, only: Collection[str] = (), own: bool = False
    ) -> ModuleResult:
        """Grade a module's file or notebook. With `own`, its imports are the learner's too."""
        kit = self.kit(module)
        folder = folder.resolve()
        path = work_file(self.course, module, folder)
        with closing(self.open_code(kit, folder, own)) as code:
            examination = Examination(kit, code, None if path.is_file() else _missing_file(path))
            return module_result(examination, str(path), only)

    def open_code(self, kit: ModuleKit, folder: Path, own: bool = False) -> LearnerCode:
        provided = {
            earlier.import_name: Provided(self.course.solution(earlier), earlier.exercise_names)
            for earlier in (() if own else self.course.earlier(kit.module))
        }
        names = kit.module.exercise_names
        notebooks = {
            module.import_name: Notebook(path, self._stub(module))
            for module in (*self.course.earlier(kit.module), kit.module)
            if (path := work_file(self.course, module, folder)).suffix == ".ipynb"
        }
        submission = Submission(
            folder, kit.module.import_name, names, kit.stub, provided, notebooks
        )
        if self.launcher is None:
            return Host(submission, passed_on=(KeyboardInterrupt, BdbQuit))
        return RemoteCode(self.launcher, self.course, submission)

    def _stub(self, module: Module) -> str:
        return self.kits[module.id].stub if module.id in self.kits else stub(self.course, module)


def module_result(examination: Examination, file: str, only: Collection[str] = ()) -> ModuleResult:
    module = examination.kit.module
    exercises = [each for each in module.exercises if not only or each.name in only]
    results = [examination.result(exercise) for exercise in exercises]
    core = [result for result in results if not result.stretch]
    score = sum(result.score for result in core)
    max_score = sum(result.max_score for result in core)
    return ModuleResult(module.id, module.title, file, score, max_score, results)


def _missing_file(path: Path) -> Diagnosis:
    message = f"There is no file {path.name} in this folder."
    # Course files have a common shape, so only one that starts alike can be a renamed copy.
    prefix = path.name.partition("_")[0].lower()
    others = [file.name for file in path.parent.glob("*") if file.name.lower().startswith(prefix)]
    if guess := nearest(path.name, others):
        name = path.with_suffix(".ipynb" if guess.lower().endswith(".ipynb") else ".py").name
        advice = f"If {printable(guess)} is your work, rename it to {name}."
    else:
        advice = "`grade init` with this folder adds the missing stubs and overwrites nothing."
    return Diagnosis("mistake", "missing-file", message, advice)
