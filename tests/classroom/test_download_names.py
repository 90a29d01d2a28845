import csv
import io
from pathlib import Path, PureWindowsPath

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader_cli.classroom.names import LmsName, canvas_name, moodle_name
from grader_cli.classroom.roster import Roster, Student
from grader_cli.classroom.text import csv_bytes, file_stem
from grader_cli.reading.copies import original_name

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)
ids = st.integers(1, 10**12).map(str)
letters = st.text(st.characters(categories=["Ll", "Lo"]), min_size=1, max_size=12)
anything = st.text(st.characters(exclude_characters="/\0"), min_size=1, max_size=30)
file_names = anything | st.sampled_from(["1_2_x.py", "LATE_7_8_a.py", "text.html"])


@seeded
@given(
    letters.filter(lambda name: name not in ("anon", "late")), st.booleans(), ids, ids, file_names
)
def test_a_canvas_name_comes_apart_as_it_was_put_together(name, late, user, upload, file):
    whole = f"{name}{'_LATE' * late}_{user}_{upload}_{file}"
    assert canvas_name(whole) == LmsName(name, user, file, late)


@seeded
@given(anything, ids, file_names)
def test_a_moodle_name_comes_apart_as_it_was_put_together(name, id, file):
    folder = f"{name}_{id}_assignsubmission_file"
    assert moodle_name(folder) == moodle_name(f"{folder}_") == LmsName(name, id, "")
    assert moodle_name(f"{folder}_{file}") == LmsName(name, id, file)


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("s001_late_101_9001_a_1.py", LmsName("s001", "101", "a_1.py", late=True)),
        ("LATE_anon_x7Yq2_9001_a.py", LmsName("anon_x7Yq2", "", "a.py", late=True)),
        ("s001_101_link.html", LmsName("s001", "101", "link.html")),
        ("_101_9001_a.py", LmsName("101", "101", "a.py")),
        ("module3_learned.py", None),
        ("s001_101.zip", None),
    ],
)
def test_other_canvas_forms(name, parts):
    assert canvas_name(name) == parts


MARKS = ["-1", "-12", " (1)", "(2)", " copy", " copy 2", " - Copy", "-Copy1", " 2"]


@seeded
@given(st.lists(st.sampled_from(MARKS) | st.uuids().map("-{}".format), max_size=4), st.booleans())
def test_the_marks_of_a_copy_come_off(marks, from_colab):
    name = f"{'Copy of ' * from_colab}module3_learned{''.join(marks)}.PY"
    assert original_name(name) == "module3_learned.py"


@seeded
@given(
    st.lists(
        anything | st.sampled_from(["a", "A", "a~2", "..", "nul", "é" * 200, "a."]), max_size=8
    )
)
def test_any_names_give_every_student_a_file_of_their_own(names):
    roster = Roster("folders", Path(), [])
    roster.add(Student(name) for name in names)
    stems = {file_stem(student.id).casefold() for student in roster.students}
    assert len(stems) == len(names)
    for stem in stems:
        assert stem.isprintable() and len(stem.encode()) < 240
        assert PureWindowsPath(stem).name == stem and stem.partition(".")[0] not in ("", "nul")


@seeded
@given(st.sampled_from(["=", "+", "-", "@", "\t=", "\r=", " ="]), letters)
def test_no_cell_is_a_formula(start, rest):
    [[cell, dash]] = csv.reader(io.StringIO(csv_bytes([[start + rest, "-"]]).decode(), newline=""))
    assert (cell, dash) == (f"'{start}{rest}", "-")
