"""The questions to export, and what Moodle and Canvas both need done to them."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from grader_cli.course import Course
from grader_cli.quiz.expressions import Value
from grader_cli.quiz.markup import Marked, Span
from grader_cli.quiz.plaintext import one_line
from grader_cli.quiz.posing import Posed, variants
from grader_cli.quiz.schema import Matching, Numeric, Shape
from grader_cli.quiz.selection import load_quizzes
from grader_cli.quiz.wording import choose_language


@dataclass(frozen=True)
class Bank:
    """The quiz of one module. Each of `questions` lists the variants of one question."""

    module: str
    title: str
    language: str
    questions: list[list[Posed]]


def draw_banks(
    course: Course, modules: Sequence[str], language: str | None, seed: int, count: int
) -> list[Bank]:
    banks = []
    for quiz in load_quizzes(course, modules):
        chosen = choose_language(language, quiz.languages)
        questions = [variants(quiz, question, chosen, seed, count) for question in quiz.questions]
        banks.append(Bank(quiz.module, course.module(quiz.module).title, chosen, questions))
    return banks


def summary(banks: list[Bank]) -> str:
    counts = [len(question) for bank in banks for question in bank.questions]
    languages = ", ".join(sorted({bank.language for bank in banks}))
    return f"{len(counts)} questions, {sum(counts)} with variants, in {languages}"


def stem(posed: Posed) -> Marked:
    """Give the prompt and, for an answer that is typed, how to type it."""
    if isinstance(posed.question, Numeric | Shape):
        return (*posed.prompt, Span("prose", f"\n\n{posed.instruction}"))
    return posed.prompt


def matches_of(posed: Posed) -> list[tuple[Marked, str]]:
    """Give a matching or ordering question as pairs. An LMS takes plain text on the right.

    An ordering puts its items on the left, shuffled, where they keep their maths.
    """
    if isinstance(posed.question, Matching):
        pairs = posed.question.pairs
        return [(posed.text(pair.left), one_line(posed.text(pair.right))) for pair in pairs]
    return [(text, str(index + 1)) for text, index in zip(posed.options, posed.order, strict=True)]


def pair_feedback(posed: Posed) -> list[Marked]:
    """Neither LMS has feedback for one pair, so head each with its left side."""
    pairs = posed.question.pairs if isinstance(posed.question, Matching) else []
    return [
        (*posed.text(pair.left), Span("prose", " — "), *posed.text(pair.feedback))
        for pair in pairs
        if pair.feedback
    ]


def shape_spellings(shape: Value) -> list[str]:
    """An LMS compares a short answer letter for letter, so list the usual ways to type a shape."""
    assert isinstance(shape, tuple)
    sizes = [str(size) for size in shape]
    lists = [separator.join(sizes) for separator in (", ", ",")]
    spellings = [
        str(shape),
        *(form.format(text) for form in ("({})", "[{}]", "{}") for text in lists),
        *(separator.join(sizes) for separator in ("x", " x ", " ")),
        f"torch.Size({list(shape)})",
    ]
    return list(dict.fromkeys(filter(None, spellings)))


def decimal(number: float) -> str:
    """Write a number with no exponent, and without the noise in a float's last digits."""
    return str(number) if isinstance(number, int) else f"{Decimal(f'{number:.14g}'):f}"
