"""Add results to the store. Failing to is only a warning: the learner still gets their marks."""

import sys
from collections.abc import Mapping
from pathlib import Path

from grader_cli.errors import GradeError
from grader_cli.progress.model import Attempt, ExerciseProgress, now
from grader_cli.progress.store import editing
from grader_cli.record import ExerciseResult, Record


def record_results(workspace: Path, record: Record) -> None:
    """Store the exercises of `record`, and leave the others as they were."""
    try:
        with editing(workspace) as progress:
            for module in record.modules:
                stored = progress.exercises.setdefault(module.id, {})
                for result in module.exercises:
                    stored[result.name] = _updated(stored.get(result.name), result)
    except GradeError as error:
        _warn(error)


def _updated(before: ExerciseProgress | None, result: ExerciseResult) -> ExerciseProgress:
    at = now()
    first_passed_at = before.first_passed_at if before else None
    return ExerciseProgress(
        at=at,
        status=result.status,
        score=result.score,
        max_score=result.max_score,
        diagnosis=result.diagnosis.id if result.diagnosis else None,
        first_passed_at=first_passed_at or (at if result.status == "passed" else None),
    )


def record_attempts(workspace: Path, attempts: Mapping[tuple[str, str], Attempt]) -> None:
    """Store answers, keyed by module id and question id."""
    try:
        with editing(workspace) as progress:
            for (module, question), attempt in attempts.items():
                progress.questions.setdefault(module, {}).setdefault(question, []).append(attempt)
    except GradeError as error:
        _warn(error)


def _warn(error: GradeError) -> None:
    print(f"Warning: progress was not saved. {error}", file=sys.stderr)
