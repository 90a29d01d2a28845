"""A module's known mistakes as code that runs, and what each does in each check."""

import ast
import warnings

from grader_cli.checks.collect import Check
from grader_cli.checks.runner import CheckRun, Runner
from grader_cli.course import Course, Module
from grader_cli.course.mistakes import Departure, edited_definitions, load_departures
from grader_cli.course.outline import uses
from grader_cli.errors import CourseError
from grader_cli.running.reference import CourseCode

Variant = tuple[Departure, ...]  # the solution, with each of these departures made


class Catalogue:
    def __init__(self, course: Course, module: Module, runner: Runner) -> None:
        self.runner = runner
        self.departures = load_departures(course, module)
        self.uses = uses(ast.parse(course.solution(module)), module.exercise_names)
        self.subjects: dict[Variant, CourseCode | None] = {}
        self.runs: dict[tuple[Variant, Check], CheckRun] = {}

    def of(self, *exercises: str) -> list[Departure]:
        return [departure for departure in self.departures if departure.exercise in exercises]

    def subject(self, variant: Variant) -> CourseCode | None:
        """Give the variant as code, or None for two departures that cannot be combined."""
        if variant not in self.subjects:
            source = edited_definitions(variant)
            try:
                subject = self.runner.reference.with_definitions(source) if source else None
            except Exception as error:
                if len(variant) == 1:
                    name = f"{variant[0].exercise}, {variant[0].mistake.id}"
                    raise CourseError(f"The known mistake {name} does not load: {error}") from error
                subject = None
            self.subjects[variant] = subject
        return self.subjects[variant]

    def run(self, variant: Variant, check: Check) -> CheckRun:
        if (variant, check) not in self.runs:
            subject = self.subject(variant)
            assert subject is not None
            with warnings.catch_warnings(action="ignore"):  # wrong code often warns
                self.runs[variant, check] = self.runner.run(check, subject)
        return self.runs[variant, check]
