"""Check quiz files in full: all that loading checks, then every draw of every question."""

import sys
from collections.abc import Iterator
from pathlib import Path

from grader_cli.course import Course
from grader_cli.quiz.draws import DrawError, answer_for, draws, margin, matches
from grader_cli.quiz.loader import QuizError, load_quiz, quiz_path
from grader_cli.quiz.rules import Fault
from grader_cli.quiz.schema import Numeric, Question, Shape


def check_quizzes(course: Course) -> list[str]:
    """List what is wrong with the quizzes of a course, each as "file:line: cause"."""
    expected = {quiz_path(course, module) for module in course.modules}
    problems = []
    for path in sorted((course.root / "quizzes").glob("[!.]*.y*ml")):
        if path in expected:
            problems += check_quiz(path)
        else:
            problems.append(f"{path}:1: no module uses this file. A quiz is named MODULE_ID.yaml.")
    return problems


def check_quiz(path: Path) -> list[str]:
    try:
        quiz = load_quiz(path)
    except QuizError as error:
        return error.problems
    return [
        quiz.problem(question, where, cause)
        for question in quiz.questions
        for where, cause in _draw_faults(question)
    ]


def _draw_faults(question: Question) -> Iterator[Fault]:
    try:
        for draw in draws(question):
            if isinstance(question, Numeric | Shape):
                answer = answer_for(question, draw)
                is_inexact = isinstance(question, Numeric) and isinstance(answer, float)
                if is_inexact and not margin(question, answer):  # type: ignore[arg-type]
                    raise DrawError(("answer",), f"{answer} needs a `tolerance`", draw)
                for index in range(len(question.mistakes)):
                    if matches(question, answer_for(question, draw, index), answer):
                        cause = "this mistake gives the right answer (`require` can rule that out)"
                        raise DrawError(("mistakes", index), cause, draw)
    except DrawError as error:
        yield error.where, str(error)


if __name__ == "__main__":
    found = [problem for name in sys.argv[1:] for problem in check_quiz(Path(name))]
    print("\n".join(found) or "No problems.")
    sys.exit(2 if found else 0)
