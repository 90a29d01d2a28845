"""A module's known mistakes as code that runs, and what each does in each check."""

import ast
from functools import lru_cache
from typing import Any

from grader_cli.checks.collect import Check
from grader_cli.checks.runner import CheckRun, Runner
from grader_cli.course import Course, Module
from grader_cli.course.mistakes import Departure, edited_definitions, load_departures
from grader_cli.course.outline import uses
from grader_cli.errors import CourseError
from grader_cli.running.messages import Request
from grader_cli.running.reference import CourseCode

Variant = tuple[Departure, ...]  # the solution, with each of these departures made


class Catalogue:
    def __init__(
        self, course: Course, module: Module, runner: Runner, keep_all: bool = False
    ) -> None:
        self.runner = runner
        self.departures = load_departures(course, module)
        self.uses = uses(ast.parse(course.solution(module)), module.exercise_names)
        # One mistake comes up again and again in a class. The bounds keep memory flat.
        self.subject = lru_cache(None if keep_all else 500)(self._subject)
        self.run = lru_cache(None if keep_all else 1000)(self._run)
        self.value = lru_cache(None if keep_all else 5000)(self._value)

    def of(self, *exercises: str) -> list[Departure]:
        return [departure for departure in self.departures if departure.exercise in exercises]

    def _subject(self, variant: Variant) -> CourseCode | None:
        """Give the variant as code, or None for two departures that cannot be combined."""
        source = edited_definitions(variant)
        try:
            return self.runner.reference.with_definitions(source) if source else None
        except Exception as error:
            if len(variant) > 1:
                return None
            name = f"{variant[0].exercise}, {variant[0].mistake.id}"
            cause = str(error)
            if isinstance(error, SyntaxError):
                cause = f"{error.msg}, in the edited line `{(error.text or '').strip()}`"
            raise CourseError(f"The known mistake {name} does not load: {cause}") from error

    def _run(self, variant: Variant, check: Check) -> CheckRun:
        subject = self.subject(variant)
        assert subject is not None
        return self.runner.run(check, subject)

    def _value(self, variant: Variant, request: Request) -> Any:
        subject = self.subject(variant)
        return subject and subject.perform(request).value
