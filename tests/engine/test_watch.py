"""`grade watch`, in a real pseudo-terminal."""

import os
import sys
from pathlib import Path

import psutil
import pytest

pexpect = pytest.importorskip("pexpect")


def test_it_follows_saves_through_errors_and_loops_and_leaves_nothing_behind(
    patient_course, work, write, tmp_path
):
    path = write("def outer(a, b): return a")
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    watch = pexpect.spawn(
        str(Path(sys.executable).with_name("grade")),
        ["watch", "--course", str(patient_course)],
        cwd=work,
        env=os.environ | {"TMPDIR": str(scratch)},
        encoding="utf-8",
        timeout=90,
    )
    watch.expect("Next: .*fix outer.*Watching")

    write("def broken(:")
    watch.expect("SyntaxError.*Watching")

    write("open('looping', 'w')\nwhile True: pass")
    watch.expect("Grading module1")
    while not list(scratch.glob("grade-*/looping")):
        watch.expect([pexpect.TIMEOUT, "Grading"], timeout=0.05)

    draft = work / ".draft.swp"  # as editors save: write another file, then rename it
    draft.write_bytes((patient_course / "solutions" / path.name).read_bytes())
    draft.replace(path)
    watch.expect("Score: 4/4.*Watching")
    assert "crashed" not in watch.before

    write(module="module2")
    watch.expect("module2.*Score: 2/2.*Watching")

    family = psutil.Process(watch.pid).children(recursive=True)
    watch.sendintr()
    watch.expect(pexpect.EOF)
    watch.close()
    assert watch.exitstatus == 0
    assert psutil.wait_procs(family, timeout=10)[1] == []
    assert list(scratch.glob("grade-*")) == []
