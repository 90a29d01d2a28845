"""From a save to its verdict in `grade watch`, as a ratio. Run: python -m benchmarks.watch"""

import signal
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path

from benchmarks.grading import KNOWN_MISTAKE, solved
from benchmarks.timing import GRADE, IMPORT_TORCH, command, medians, print_ratios
from grader_cli.commands.watch import WAITING
from grader_cli.course import load_course

PAUSE = 0.5  # between saves, as no one saves again at once


def main() -> None:
    course = load_course()
    with tempfile.TemporaryDirectory() as scratch:
        folder = solved(course, Path(scratch, "work"))
        with subprocess.Popen(
            [*GRADE, "watch"], cwd=folder, stdout=subprocess.PIPE, encoding="utf-8"
        ) as watch:

            def wait_for_verdict() -> None:
                assert watch.stdout is not None
                next(line for line in watch.stdout if WAITING in line)

            def save(file: str, source: str) -> float:
                time.sleep(PAUSE)
                start = time.perf_counter()
                (folder / file).write_text(source, encoding="utf-8")
                wait_for_verdict()
                return time.perf_counter() - start

            wait_for_verdict()
            saves = {
                module.id: partial(save, module.file_name, course.solution(module))
                for module in course.modules
            }
            module = course.module("module3")
            wrong = course.solution(module).replace(*KNOWN_MISTAKE)
            saves["module3 with a mistake"] = partial(save, module.file_name, wrong)
            seconds = medians({"import torch": command(IMPORT_TORCH), **saves})
            watch.send_signal(signal.SIGINT)
    print_ratios(seconds, "import torch")


if __name__ == "__main__":
    main()
