"""Hold a learner's module in this process and answer requests about it."""

import re
import sys
import threading
from contextlib import ExitStack
from itertools import islice
from types import ModuleType

import torch
from msgspec.structs import replace

from grader_cli.course.outline import definitions, is_untouched, uses
from grader_cli.reading.text import UnreadableFile
from grader_cli.record import Notice
from grader_cli.running.frames import OwnCode
from grader_cli.running.importing import SiblingImporter, run_work
from grader_cli.running.libraries import LibraryGuard
from grader_cli.running.messages import MAX_NOTICES, Loaded, Outcome, Raised, Request, Submission
from grader_cli.running.perform import perform
from grader_cli.running.statements import Oddity

UNDEFINED = re.compile(r"name '(\w+)' is not defined")


class Host:
    """Lives in the worker, or under --debug in the judge's own process."""

    def __init__(self, submission: Submission, passed_on: tuple[type[BaseException], ...] = ()):
        self.submission = submission
        self.own_code = OwnCode(submission.folder, passed_on)
        self.module = ModuleType(submission.import_name)
        self.guard = LibraryGuard()
        self.imports = ExitStack()
        importer = SiblingImporter(submission.files, submission.provided)
        self.imports.enter_context(importer.installed(submission.folder))
        self.loaded: Loaded | None = None
        self.lost: dict[str, Raised] = {}  # the names that errors left undefined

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
        self.imports.close()

    def _load(self) -> Loaded:
        name, exercises = self.submission.import_name, self.submission.exercises
        sys.modules[name] = self.module
        try:
            try:
                run = run_work(self.submission.files[name], self.module, self.own_code.passed_on)
            finally:
                replaced = self.guard.restore()
                torch.set_default_device(None)
            self.lost = {key: self.own_code.describe(error) for key, error in run.lost().items()}
            theirs = definitions(run.tree)
            return Loaded(
                untouched=[
                    each
                    for each in exercises
                    if each in theirs and is_untouched(theirs[each], run.stubs[each])
                ],
                uses=uses(run.tree, exercises),
                replaced=replaced,
                lost={each: self.lost[each] for each in exercises if each in self.lost},
                notices=list(map(self._notice, islice(run.oddities(), MAX_NOTICES))),
            )
        except UnreadableFile as error:
            return Loaded(unreadable=str(error))
        except self.own_code.passed_on:
            raise
        except BaseException as error:
            return Loaded(raised=self.own_code.describe(error))

    def _notice(self, oddity: Oddity) -> Notice:
        location = self.own_code.location(oddity.file, oddity.line)
        if isinstance(oddity.what, str):
            return Notice(oddity.id, oddity.what, location)
        raised = self.own_code.describe(oddity.what)
        words = f"This fails, and was passed over. {raised}"
        if location and raised.location and raised.location.file != location.file:
            words += f" ({raised.location.place})"
        return Notice(oddity.id, words, location)


def is_out_of_memory(raised: Raised | None) -> bool:
    return raised is not None and (
        "MemoryError" in raised.types or "DefaultCPUAllocator" in raised.message
    )
