"""The progress store never loses what it holds."""

import json
import os
import subprocess
import sys

import pytest
from filelock import FileLock

from grader_cli.progress import load_progress, record_results, store
from grader_cli.record import Diagnosis, ExerciseResult, ModuleResult, Record


def record(name="f", status="passed"):
    score = int(status == "passed")
    diagnosis = Diagnosis("mistake", "off-by-one", "...") if status == "failed" else None
    exercise = ExerciseResult(name, False, status, score, 1, diagnosis, [])
    return Record(seed=0, modules=[ModuleResult("module1", "", "", score, 1, [exercise])])


def test_results_update_only_the_exercises_graded(room):
    room.answer({"sum-axis": "B"})
    for each in (record("f"), record("g", "todo"), record("f", "failed")):
        record_results(room.workspace, each)
    progress = load_progress(room.workspace)
    f, g = progress.exercises["module1"].values()
    assert (f.status, f.score, f.diagnosis) == ("failed", 0, "off-by-one")
    assert f.first_passed_at is not None
    assert (g.status, g.first_passed_at) == ("todo", None)
    assert progress.attempts("module1", "sum-axis")[0].correct


WRITER = """
import sys
from pathlib import Path
from grader_cli.progress import Attempt, now, record_attempts
print(flush=True)
sys.stdin.read()  # so that all start together
for seed in range(25):
    record_attempts(Path(sys.argv[1]), {("module1", "q"): Attempt(now(), True, seed, sys.argv[2])})
"""


def test_commands_that_write_at_once_lose_nothing(room):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    writers = [
        subprocess.Popen([sys.executable, "-c", WRITER, room.workspace, name], **pipes)
        for name in "abcd"
    ]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        writer.stdin.close()
    assert [writer.wait(120) for writer in writers] == [0] * 4
    assert len({(each["answer"], each["seed"]) for each in room.stored()["q"]}) == 100


@pytest.mark.parametrize(
    "damage", [b"", b'{"format": 1, "quest', b"\xff\xfe", b"[]", b'{"format": 1, "questions": 3}']
)
def test_a_damaged_store_is_set_aside_and_never_overwritten(room, damage):
    room.store.parent.mkdir()
    earlier = room.store.with_name("progress.damaged-1.json")
    earlier.write_bytes(b"earlier")
    room.store.write_bytes(damage)
    done = room.grade("quiz", 1, typed="a\n")
    assert done.returncode == 0
    assert "is damaged" in done.stderr
    assert "progress.damaged-2.json" in done.stderr
    assert room.store.with_name("progress.damaged-2.json").read_bytes() == damage
    assert earlier.read_bytes() == b"earlier"
    assert list(room.stored()) == ["sum-axis"]


def test_a_newer_store_is_refused_by_name_and_left_alone(room, capsys):
    newer = json.dumps({"format": 2, "questions": "anything"})
    room.store.parent.mkdir()
    room.store.write_text(newer, encoding="utf-8")
    for words in (("quiz", 1), ("review",)):
        done = room.grade(*words, typed="a\n")
        assert (done.returncode, done.stdout) == (2, "")
        assert "progress.json has format 2" in done.stderr
    record_results(room.workspace, record())
    assert "has format 2" in capsys.readouterr().err
    assert room.store.read_text(encoding="utf-8") == newer


def test_a_write_that_fails_leaves_the_old_store(room, monkeypatch, capsys):
    record_results(room.workspace, record())
    before = room.store.read_bytes()

    def disk_full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", disk_full)
    record_results(room.workspace, record(status="failed"))
    assert "No space left" in capsys.readouterr().err
    assert room.store.read_bytes() == before


def test_a_held_lock_is_a_warning(room, monkeypatch, capsys):
    monkeypatch.setattr(store, "LOCK_SECONDS", 0)
    room.store.parent.mkdir()
    with FileLock(room.store.with_suffix(".lock")):
        record_results(room.workspace, record())
    assert "Another command" in capsys.readouterr().err


def test_a_store_that_cannot_be_made_costs_no_mark(room):
    room.store.parent.touch()
    done = room.grade("quiz", 1, "--seed", 1, typed="b\n")
    assert done.returncode == 0
    assert "Score: 1/7" in done.stdout
    assert "progress was not saved" in done.stderr
