import csv
import io

import pytest

from grader_cli.classroom.roster import Student
from grader_cli.classroom.summary import Row
from grader_cli.classroom.worksheet import Worksheet
from grader_cli.errors import GradeError

SHEET = """\
Identifier,Full name,Group,Grade,Maximum Grade,Last modified (grade),Feedback comments
Participant 11,é001,,,10.00,-,
Participant 12,s002,,,10.00,-,See me
"""


@pytest.fixture
def fill(tmp_path):
    def fill(content, students=(("é001", "11", 1), ("s002", "12", 3)), columns=(), unsettled=()):
        path = tmp_path / "sheet.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        rows = [
            Row(
                Student(name, id, id=name),
                {"m": score or 0},
                {},
                unsettled,
                score is not None,
                [],
                "<b>",
            )
            for name, id, score in students
        ]
        filled, *_ = Worksheet(path, dict(columns)).filled(rows, max_total=3)
        return list(csv.reader(io.StringIO(filled.decode("utf-8-sig"))))[1:]

    return fill


@pytest.mark.parametrize(
    "content",
    [
        SHEET,
        *(SHEET.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
        *(SHEET.replace(",", delimiter) for delimiter in (";", "\t", ", ")),
        *(SHEET.replace("\n", end) for end in ("\r\n", "\r", "\n\n")),
        f"sep=,\nWeek 1\n\n{SHEET},,,,,,\n",
        SHEET.replace("Maximum Grade", " maximum grade "),
    ],
)
def test_it_scales_grades_and_keeps_the_rest_however_it_was_saved(fill, content):
    assert fill(content) == [
        ["Participant 11", "é001", "", "3.33", "10.00", "-", "Autograded: &lt;b&gt;"],
        ["Participant 12", "s002", "", "10.00", "10.00", "-", "See me"],
    ]


def test_another_language(fill):
    german = "ID;Bewertung;Bestwertung\nTeilnehmer/in11;;10,00\n"
    with pytest.raises(GradeError, match='--column "Identifier=TITLE"'):
        fill(german)
    titles = {"Identifier": "ID", "Grade": "Bewertung", "Maximum Grade": "Bestwertung"}
    assert fill(german, columns=titles) == [["Teilnehmer/in11", "3,33", "10,00"]]


def test_a_group_is_matched_by_name_and_not_by_its_id(fill):
    sheet = SHEET.replace("é001,", "é001,Group: A").replace("s002,", "s002,Group: B")
    rows = fill(sheet, [("Group A", "12", 3), ("Group B", "11", 0)])
    assert [row[3] for row in rows] == ["10.00", "0.00"]


def test_no_zero_is_entered_where_the_instructor_must_decide_or_has(fill):
    assert [row[3] for row in fill(SHEET, unsettled=("m",))] == ["", ""]
    rows = fill(SHEET.replace("s002,,", "s002,,7.00"), [("é001", "11", None), ("s002", "12", None)])
    assert [row[3] for row in rows] == ["0.00", "7.00"]


def test_a_grade_that_comes_with_the_instructors_comment_is_kept(fill):
    rows = fill(SHEET.replace("s002,,", "s002,,7.00").replace("é001,,", "é001,,7.00"))
    assert [(row[3], row[6][:6]) for row in rows] == [("3.33", "Autogr"), ("7.00", "See me")]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (SHEET.replace("Participant 12", "Total"), "line 3: 'Total'"),
        (SHEET.replace("10.00", '"1,000"'), "line 2: the maximum '1,000'"),
        (SHEET.replace("10.00", "10,00"), "line 3: it has 8 cells"),
        (SHEET.replace("Group", "Grade"), "two columns named Grade"),
        (SHEET.replace("See me", '"See me\nParticipant 13,s003,,,10.00,-,'), "quot"),
        (SHEET.replace("Maximum Grade", "Scale"), "no column 'Maximum Grade'"),
        (b"PK\3\4", "spreadsheet"),
    ],
)
def test_what_is_unclear_is_refused(fill, content, words):
    with pytest.raises(GradeError, match=words):
        fill(content)
