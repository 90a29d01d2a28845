"""Errors that are not the fault of a learner's code. The command prints them and exits with 2."""

from collections.abc import Iterable


class GradeError(Exception):
    """A wrong call, or something on this machine that stops the job. The message says which."""


class CourseError(GradeError):
    """The course is broken: its manifest, a solution, a grader or a quiz."""


def nearest(name: str, known: Iterable[str]) -> str | None:
    """Find the known name that `name` is most likely a slip for."""
    import difflib

    by_lower_case = {candidate.lower(): candidate for candidate in known}
    matches = difflib.get_close_matches(name.lower(), by_lower_case, n=1)
    return by_lower_case[matches[0]] if matches else None


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """Give a sentence to append to a message, or nothing when no known name is close."""
    match = nearest(name, known)
    return f" Did you mean {match}?" if match else ""
