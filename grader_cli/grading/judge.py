"""The judge holds the graders and the solutions, and never runs a learner's code itself."""

from bdb import BdbQuit
from collections.abc import Collection
from contextlib import closing
from pathlib import Path

from grader_cli.course import Course, Module
from grader_cli.errors import nearest
from grader_cli.grading.examination import Examination
from grader_cli.grading.kit import ModuleKit
from grader_cli.record import Diagnosis, ModuleResult
from grader_cli.running.host import Host
from grader_cli.running.launchers import Launcher
from grader_cli.running.messages import LearnerCode, Provided, Submission
from grader_cli.running.remote import RemoteCode
from grader_cli.running.wire import printable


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
        """Grade a module's file in `folder`. With `own`, its imports are the learner's too."""
        kit = self.kit(module)
        folder = folder.resolve()
        path = folder / module.file_name
        exercises = [each for each in module.exercises if not only or each.name in only]
        with closing(self.open_code(kit, folder, own)) as code:
            examination = Examination(kit, code, None if path.is_file() else _missing_file(path))
            results = [examination.result(exercise) for exercise in exercises]
        core = [result for result in results if not result.stretch]
        score = sum(result.score for result in core)
        max_score = sum(result.max_score for result in core)
        return ModuleResult(module.id, module.title, str(path), score, max_score, results)

    def open_code(self, kit: ModuleKit, folder: Path, own: bool = False) -> LearnerCode:
        provided = {
            earlier.import_name: Provided(self.course.solution(earlier), earlier.exercise_names)
            for earlier in (() if own else self.course.earlier(kit.module))
        }
        names = kit.module.exercise_names
        submission = Submission(folder, kit.module.import_name, names, kit.stub, provided)
        if self.launcher is None:
            return Host(submission, passed_on=(KeyboardInterrupt, BdbQuit))
        return RemoteCode(self.launcher, self.course, submission)


def _missing_file(path: Path) -> Diagnosis:
    message = f"There is no file {path.name} in this folder."
    # Course files have a common shape, so only one that starts alike can be a renamed copy.
    prefix = path.name.partition("_")[0].lower()
    others = [file.name for file in path.parent.glob("*") if file.name.lower().startswith(prefix)]
    if guess := nearest(path.name, others):
        advice = f"If {printable(guess)} is your work, rename it."
    else:
        advice = "`grade init` with this folder adds the missing stubs and overwrites nothing."
    return Diagnosis("mistake", "missing-file", message, advice)
