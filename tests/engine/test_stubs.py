"""Solution markers: what is between them never reaches a learner."""

import ast

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from grader_cli.course.stubs import make_stub
from grader_cli.errors import CourseError


def test_a_region_becomes_a_todo():
    lines = ["class A:", " def f(self):", "  ### BEGIN SOLUTION: do", "  ### it.", "  return 1"]
    stub = make_stub("\n".join([*lines, "  ### END SOLUTION", ""]), "a.py")
    assert stub == 'class A:\n def f(self):\n  # TODO: do it.\n  raise NotImplementedError("A.f")\n'


BEGIN, END = " ### BEGIN SOLUTION: do it.", " ### END SOLUTION"


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ([BEGIN, " pass"], "line 2: this region never ends"),
        ([" pass", END], "line 3: this region ends but never began"),
        ([BEGIN, BEGIN, " pass", END], "line 3: the region from line 2 is still open"),
        ([" ### BEGIN SOLUTION", " pass", END], "line 2: say what to do"),
        ([" ## begin solution", " pass"], "line 2: write"),
        ([" pass", BEGIN, "x = 1", END], "line 3: a region must lie inside a function"),
    ],
)
def test_a_bad_marker_is_refused(lines, words):
    with pytest.raises(CourseError, match=words):
        make_stub("\n".join(["def f():", *lines]), "a.py")


LINES = [BEGIN, END, " ### more words", " # note", "", " x = 1", " x = (", " )", "def g():"]
LINES += [" ###BEGIN SOLUTION: do", " ### end solution", " x = 1  ### BEGIN SOLUTION: do"]


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.lists(st.lists(st.sampled_from(LINES), max_size=3), min_size=3, max_size=3))
@example([[], [], []])
def test_a_marked_answer_is_removed_or_the_file_is_refused(others):
    before, inside, after = others
    lines = ["def f():", *before, BEGIN, *inside, " secret = 1", END, *after]
    try:
        stub = make_stub("\n".join(lines), "a.py")
    except CourseError as error:
        assert str(error).startswith("a.py, line ")
    else:
        assert "secret" not in stub
        assert "SOLUTION" not in stub
        assert "raise NotImplementedError" in ast.unparse(ast.parse(stub))
