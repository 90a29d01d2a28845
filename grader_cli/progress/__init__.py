"""What a learner has done, kept in their workspace. docs/progress.md describes the file."""

from grader_cli.progress.model import Attempt, ExerciseProgress, Progress, now
from grader_cli.progress.recording import (
    record_attempts,
    record_hint,
    record_lab,
    record_reset,
    record_results,
)
from grader_cli.progress.store import load_progress

__all__ = [
    "Attempt",
    "ExerciseProgress",
    "Progress",
    "load_progress",
    "now",
    "record_attempts",
    "record_hint",
    "record_lab",
    "record_reset",
    "record_results",
]
