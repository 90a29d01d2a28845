"""A fault of the course is named, exits with 2, and is never shown as the learner's."""

import pytest

from grader_cli.course import load_course
from grader_cli.course.mistakes import load_departures
from grader_cli.course.stubs import make_stub
from grader_cli.errors import CourseError

MANIFEST = "graders/course.toml"
GRADER = "graders/module1/test_basics.py"
MISTAKES = "graders/module1/mistakes.toml"
CUBE_CHECK = "learner.agrees(Call(randn(3)))"


@pytest.fixture
def edit(course_copy):
    def edit(file, old, new):
        text = (course_copy / file).read_text()
        assert old in text
        (course_copy / file).write_text(text.replace(old, new))
        return course_copy

    return edit


def test_a_sound_course_passes_its_check(run_grade, small_course):
    done = run_grade("check", "--course", small_course.root)
    assert done.returncode == 0
    assert "3 known mistakes: ok" in done.stdout


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (CUBE_CHECK, "1 / 0", "grader is at fault"),
        (CUBE_CHECK, "assert False", "grader is at fault"),
        (CUBE_CHECK, "learner.agrees(Call())", "makes the solution fail"),
        ("import pytest", "import nothing", "do not load"),
        ("test_cubes(self, learner", "test_cubes(self, learner, tmp_path", "and no more"),
        ("def test_cubes", "def cubes", "no check for cube"),
    ],
)
def test_a_broken_grader_is_not_the_learners_failure(run_grade, edit, write, work, old, new, words):
    write()
    done = run_grade("1", "--course", edit(GRADER, old, new), cwd=work)
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr


def test_check_finds_a_stale_stub_and_mistakes_that_slip_by(run_grade, edit):
    edit("exercises/module1_basics.py", "TODO", "TO DO")
    edit(MISTAKES, "(x.shape[-1] - 1)", "x.shape[1]")
    root = edit(MISTAKES, '["x - x", "x + x"]', '["-1, keepdim=True", "0"]')
    done = run_grade("check", "module1", "--course", root)
    assert done.returncode == 2
    assert "is not the stub of its solution" in done.stdout
    assert "unbiased of covariance passes every check" in done.stdout
    assert "is reported as first-axis and mean-added" in done.stdout


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("format = 1", "format = 2\nnovelty = 1", "has format 2"),
        ("points = 2", "pionts = 2", "unknown field `pionts`"),
        ("points = 2", "points = 0", "points"),
        ('title = "Norms"', "title = Norms", "line 3"),
        ('"outer"', '"centre"', "centre is listed 2 times"),
        ('without = ["rms"]', 'without = ["rsm"]', "Did you mean rms"),
        ('id = "module2"', 'id = "../module2"', "id"),
    ],
)
def test_a_bad_manifest_is_explained(edit, old, new, words):
    with pytest.raises(CourseError, match=words):
        load_course(edit(MANIFEST, old, new))


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"x - x"', '"Subtract"', "occurs 0 times"),
        ('"x - x"', '"x"', "times in the code, not once"),
        ('"mean-added"', '"first-axis"', "used twice"),
        ("[[covariance]]", "[[covarience]]", "Did you mean covariance"),
        ('["x - x", "x + x"]', '["x - x", "x + x"], ["x - x", "x * x"]', "overlap"),
    ],
)
def test_a_bad_mistake_is_explained(edit, old, new, words):
    course = load_course(edit(MISTAKES, old, new))
    with pytest.raises(CourseError, match=words):
        load_departures(course, course.modules[0])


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
