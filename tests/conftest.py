import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from grader_cli.course import load_course
from grader_cli.grading.session import open_judge

# A background job ignores Ctrl-C, and so would the commands that the tests send it to.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def course():
    return load_course()


@pytest.fixture(scope="session")
def judge(course):
    """A warm judge with real workers, so that a test does not pay for importing torch."""
    with open_judge(course, course.modules) as judge:
        yield judge


@pytest.fixture(scope="session")
def small_course():
    return load_course(Path(__file__).parent / "engine/course")


@pytest.fixture
def patient_course(small_course, tmp_path_factory):
    """The folder of a copy of the small course, whose time limits are out of the way."""
    root = shutil.copytree(small_course.root, tmp_path_factory.mktemp("patient") / "course")
    manifest = root / "graders/course.toml"
    manifest.write_text(manifest.read_text().replace("_seconds = 2", "_seconds = 900"))
    return root


@pytest.fixture
def run_grade(tmp_path):
    """Run the installed command in tmp_path. The result's `record` reads its JSON."""

    def run(*args, cwd=tmp_path, env=(), **options):
        done = subprocess.run(
            [Path(sys.executable).with_name("grade"), *map(str, args)],
            cwd=cwd,
            env=os.environ | dict(env),
            capture_output=True,
            encoding=options.pop("encoding", "utf-8"),
            timeout=600,
            **options,
        )
        done.record = lambda: json.loads(done.stdout)
        return done

    return run


@pytest.fixture
def shell():
    """Run lines as the docs give them, with this environment's commands on the path."""

    def run(lines, cwd):
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        options = {"capture_output": True, "encoding": "utf-8", "stdin": subprocess.DEVNULL}
        return subprocess.run(
            ["sh", "-ec", lines], cwd=cwd, env=os.environ | {"PATH": path}, **options
        )

    return run


collect_ignore = ["engine/course"]  # a course's graders, which the judge runs
