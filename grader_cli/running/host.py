"""Hold a learner's module in this process and answer requests about it."""

import ast
import re
import sys
import threading
from types import ModuleType

import torch
from msgspec.structs import replace

from grader_cli.course.outline import definitions, is_untouched, uses
from grader_cli.running import importing
from grader_cli.running.frames import OwnCode
from grader_cli.running.ipynb import UnreadableNotebook
from grader_cli.running.libraries import LibraryGuard
from grader_cli.running.messages import Loaded, Outcome, Raised, Request, Submission
from grader_cli.running.notebooks import NotebookRun
from grader_cli.running.perform import perform

UNDEFINED = re.compile(r"name '(\w+)' is not defined")


class Host:
    """Lives in the worker, or under --debug in the judge's own process."""

    def __init__(self, submission: Submission, passed_on: tuple[type[BaseException], ...] = ()):
        self.submission = submission
        self.own_code = OwnCode(submission.folder, passed_on)
        self.module = ModuleType(submission.import_name)
        self.guard = LibraryGuard()
        self.importer = importing.install(submission)
        self.loaded: Loaded | None = None
        self.lost: dict[str, Raised] = {}  # the names that errors in a notebook left undefined

    def begin_exercise(self) -> Loaded:
        self.loaded = self.loaded or self._load()
        return self.loaded

    def perform(self, request: Request) -> Outcome:
        replaced: list[str] = []
        threads = threading.active_count()
        outcome = perform(
            request, vars(self.module), self.own_code, lambda: replaced.extend(self.guard.restore())
        )
        if outcome.raised and (undefined := UNDEFINED.match(outcome.raised.message)):
            outcome = replace(outcome, raised=self.lost.get(undefined[1], outcome.raised))
        spoiled = threading.active_count() > threads or is_out_of_memory(outcome.raised)
        return replace(outcome, replaced=replaced, spoiled=spoiled or bool(replaced))

    def close(self) -> None:
        importing.uninstall(self.importer, self.submission)

    def _load(self) -> Loaded:
        submission = self.submission
        sys.modules[submission.import_name] = self.module
        try:
            try:
                tree = self._run()
            finally:
                replaced = self.guard.restore()
                torch.set_default_device(None)
            theirs, stubs = definitions(tree), definitions(ast.parse(submission.stub))
            untouched = [
                name
                for name in submission.exercises
                if name in theirs and is_untouched(theirs[name], stubs[name])
            ]
            lost = {name: self.lost[name] for name in submission.exercises if name in self.lost}
            return Loaded(None, untouched, uses(tree, submission.exercises), replaced, lost)
        except UnreadableNotebook as error:
            return Loaded(unreadable=str(error))
        except self.own_code.passed_on:
            raise
        except BaseException as error:
            return Loaded(raised=self.own_code.describe(error))

    def _run(self) -> ast.Module:
        name = self.submission.import_name
        if notebook := self.submission.notebooks.get(name):
            run = NotebookRun(notebook, self.module, self.own_code.passed_on)
            tree = run.run()
            self.lost = {key: self.own_code.describe(error) for key, error in run.lost().items()}
            return tree
        path = self.submission.folder / f"{name}.py"
        tree = importing.parse_file(path)
        importing.run_file(tree, path, self.module)
        return tree


def is_out_of_memory(raised: Raised | None) -> bool:
    return raised is not None and (
        "MemoryError" in raised.types or "DefaultCPUAllocator" in raised.message
    )
