"""Right code passes, however it is built. The answers in right/ are model-written."""

import shutil
from pathlib import Path

import pytest

ANSWERS = sorted(Path(__file__).with_name("right").glob("module*/*.py"))


@pytest.mark.parametrize("answer", ANSWERS, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_a_right_answer_passes_every_exercise(answer, course, judge, tmp_path):
    module = course.module(answer.parent.name)
    shutil.copy(answer, tmp_path / module.file_name)
    results = judge.grade(module, tmp_path).exercises
    assert {each.name: each.diagnosis for each in results if each.status != "passed"} == {}
