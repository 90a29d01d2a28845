"""Which files are whose, and which one counts. No code is run here."""

import json
import os
import stat
import zipfile

import pytest

from grader_cli.classroom import files
from grader_cli.classroom.assignment import modules_handed_in
from grader_cli.classroom.roster import open_roster
from grader_cli.classroom.work import HandIn, Work
from grader_cli.course.stubs import stub
from grader_cli.errors import GradeError

NAME = "module1_basics.py"


@pytest.fixture
def read(small_course, tmp_path):
    def read(path, module=0):
        with open_roster(path, tmp_path / "class" / "out", ["module1", "module2"]) as roster:
            hand_ins = [HandIn(small_course, student, False) for student in roster.students]
            return {each.student.id: each.work(small_course.modules[module]) for each in hand_ins}

    return read


@pytest.fixture
def work_in(read, lay_out, tmp_path):
    def work_in(handed_in, module=0):
        lay_out(tmp_path / "class" / "s001", handed_in)
        return read(tmp_path / "class", module)["s001"]

    return work_in


@pytest.mark.parametrize(
    "handed_in",
    [
        {"Module1_Basics (1).PY": "mine"},
        {f"my wörk/week 1/{NAME}": "mine"},
        {NAME: "mine", "module1_basics-1.py": "mine"},
        {NAME: "mine", f"__MACOSX/{NAME}": "", f"._{NAME}": "", f".ipynb_checkpoints/{NAME}": ""},
        {f"exercises/{NAME}": "mine", f"solutions/{NAME}": "theirs", "graders/course.toml": ""},
        {f"solutions/{NAME}": "mine"},
    ],
)
def test_the_work_is_found_and_gets_its_proper_name(work_in, handed_in):
    assert work_in(handed_in).files == {NAME: b"mine"}


def test_a_notebook_as_released_gives_way(work_in, small_course):
    cells = [stub(small_course, small_course.modules[0]), "def quiz_1():\n    pass", "check()"]
    released = json.dumps({"cells": [{"source": cell} for cell in cells]})
    assert work_in({"module1.ipynb": released, NAME: "mine"}).files == {NAME: b"mine"}
    assert work_in({"module1.ipynb": released.replace("pass", "return 1")}).id == "ambiguous-file"


def test_a_stub_that_comes_along_sets_no_module(small_course, lay_out, tmp_path):
    first, second = small_course.modules
    blank = stub(small_course, second)
    handed_in = {f"s00{n}/{NAME}": "mine" for n in range(4)} | {f"s001/{second.file_name}": blank}
    lay_out(tmp_path / "class", handed_in)
    with open_roster(tmp_path / "class", tmp_path / "out", []) as roster:
        assert modules_handed_in(small_course, roster, False) == ([first], [])
        lay_out(tmp_path / "class", {f"s002/{second.file_name}": "mine"})
        modules, [warning] = modules_handed_in(small_course, roster, False)
    assert modules == [first, second]
    assert warning.startswith("Only 1 of 4 students worked on module2, and it counts for all.")


def test_a_stub_gives_way_except_to_a_folder_of_solutions(work_in, small_course):
    blank = stub(small_course, small_course.modules[0])
    assert work_in({NAME: blank, "module1.ipynb": "{}"}).files == {"module1_basics.ipynb": b"{}"}
    assert work_in({f"solutions/{NAME}": "x = 1"}).id == "ambiguous-file"


@pytest.mark.parametrize(
    ("handed_in", "id", "words"),
    [
        ({NAME: "a = 1", "module1_basics (1).py": "a = 2"}, "ambiguous-file", "basics (1).py"),
        ({NAME: "a = 1", "module1_basics.ipynb": "{}"}, "ambiguous-file", ".ipynb"),
        ({"homework.ipynb": "{}"}, "misnamed-file", "Found: homework.ipynb"),
        ({f"{NAME}.txt": "", "module2_norms.py": ""}, "misnamed-file", f"Found: {NAME}.txt"),
        ({"module2_norms.py": "", "helpers.py": ""}, "missing-file", f"no {NAME}"),
        ({NAME: "#" * (2**20 + 1)}, "unreadable-file", "over the limit of 1 MB"),
        ({"work.zip": "not a zip"}, "unreadable-file", "work.zip is not a readable zip"),
    ],
)
def test_where_nothing_can_be_graded_it_says_why(work_in, handed_in, id, words):
    note = work_in(handed_in)
    assert note.id == id and words in note.message


def test_helpers_and_earlier_modules_come_along_under_their_own_names(work_in):
    names = ["module2_norms-2.py", "module1_basics-1.py", "tools-1.py", "lib/more.py", "notes.pdf"]
    work = work_in(dict.fromkeys(names, ""), module=1)
    assert work.files.keys() == {"module2_norms.py", NAME, "tools.py", "lib/more.py"}
    assert [note.id for note in work.notes] == ["renamed-file"]


@pytest.mark.skipif(os.name == "nt", reason="needs links and named pipes")
def test_no_link_is_followed_and_no_pipe_is_waited_for(read, lay_out, tmp_path):
    root = lay_out(tmp_path / "class", {f"s00{n}/other.txt": "" for n in (2, 3, 5)})
    lay_out(root, {f"s001/{NAME}": "mine", f"out/{NAME}": ""})
    (root / "s001/tools.py").symlink_to(root / "s002/other.txt")
    (root / "s002" / NAME).symlink_to(root / "s001" / NAME)
    (root / "s003/theirs").symlink_to(root / "s001")
    (root / "s004").symlink_to(root / "s001")
    os.mkfifo(root / "s005" / NAME)
    found = read(root)
    assert found.pop("s001").files == {NAME: b"mine"}
    assert list(found) == ["s002", "s003", "s004", "s005"]
    assert not any(isinstance(work, Work) for work in found.values())


@pytest.mark.parametrize(
    ("names", "students"),
    [
        ([f"s001_1_91_{NAME}", f"s001_LATE_2_92_{NAME}", "a.txt"], ["s001_1", "s001_2"]),
        ([f"all/s001_1_91_{NAME}", f"__MACOSX/._{NAME}"], ["s001"]),
        ([f"s 001_7_assignsubmission_file_/{NAME}"], ["s 001"]),
        ([f"s001_7_assignsubmission_file_{NAME}"], ["s001"]),
        ([f"all\\s001\\{NAME}", f"all\\s002\\{NAME}"], ["s001", "s002"]),
        ([f"s001/{NAME}"], ["s001"]),
    ],
)
def test_downloads(read, zipped, tmp_path, names, students):
    (tmp_path / "d.zip").write_bytes(zipped(dict.fromkeys(names, "mine")))
    found = read(tmp_path / "d.zip")
    assert {id: work.content for id, work in found.items()} == dict.fromkeys(students, b"mine")


def test_cloned_repositories_and_zips_of_students(read, lay_out, zipped, tmp_path):
    inner = zipped({f"work/{NAME}": "zipped"})
    root = lay_out(tmp_path / "hw-1-submissions", {f"hw-1-s-001/{NAME}": "own", "s002.zip": inner})
    found = {id: work.content for id, work in read(root).items()}
    assert found == {"s-001": b"own", "s002": b"zipped"}


LINK = zipfile.ZipInfo(f"s001/{NAME}")
LINK.external_attr = (stat.S_IFLNK | 0o777) << 16


@pytest.mark.parametrize(
    ("members", "compression", "words"),
    [
        ({f"s001/../../{NAME}": ""}, zipfile.ZIP_STORED, "leads out"),
        ({f"/s001/{NAME}": ""}, zipfile.ZIP_STORED, "leads out"),
        ({f"C:\\s001\\{NAME}": ""}, zipfile.ZIP_STORED, "leads out"),
        ({LINK: "elsewhere"}, zipfile.ZIP_STORED, "holds a link"),
        ({NAME: ""}, zipfile.ZIP_BZIP2, "another compression"),
        ({NAME: "#" * 2**21}, zipfile.ZIP_DEFLATED, "limit of 1 MB"),
        (dict.fromkeys("abcd", ""), zipfile.ZIP_STORED, "limit of 3 files"),
    ],
)
def test_a_bad_zip_is_refused_and_a_students_own_costs_only_them(
    read, work_in, zipped, tmp_path, monkeypatch, members, compression, words
):
    for allowance in ("DOWNLOAD", "SUBMISSION"):
        monkeypatch.setattr(files, allowance, files.Allowance(files=3, megabytes=1))
    content = zipped(members, compression)
    (tmp_path / "d.zip").write_bytes(content)
    with pytest.raises(GradeError, match=words):
        read(tmp_path / "d.zip")
    assert words in work_in({"work.zip": content}).message


def test_a_damaged_member_costs_only_its_student(read, zipped, tmp_path):
    content = zipped({f"s001/{NAME}": "first", f"s002/{NAME}": "second"}, zipfile.ZIP_STORED)
    (tmp_path / "d.zip").write_bytes(content.replace(b"first", b"frist"))
    found = read(tmp_path / "d.zip")
    assert found["s001"].id == "unreadable-file" and found["s002"].content == b"second"
