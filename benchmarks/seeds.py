"""Right code passes whatever the seed. Run: python -m benchmarks.seeds [FIRST [LAST]]

It grades the solutions and the model-written answers in tests/course/right/ under each seed.
"""

import shutil
import sys
import tempfile
from pathlib import Path

from grader_cli.course import load_course
from grader_cli.grading.session import open_judge

RIGHT = Path(__file__).parents[1] / "tests/course/right"


def main(first: int = 1, last: int = 50) -> int:
    course = load_course()
    graded = refused = 0
    with open_judge(course, course.modules) as opened, tempfile.TemporaryDirectory() as folder:
        from grader_cli.grading.judge import Judge

        for seed in range(first, last + 1):
            judge = Judge(course, opened.launcher, seed)
            for module in course.modules:
                for answer in [course.solution_path(module), *(RIGHT / module.id).glob("*.py")]:
                    shutil.copy(answer, Path(folder, module.file_name))
                    for exercise in judge.grade(module, Path(folder)).exercises:
                        graded += 1
                        if exercise.status != "passed":
                            refused += 1
                            print(f"seed {seed}, {answer}, {exercise.name}: {exercise.diagnosis}")
    print(f"Seeds {first} to {last}: {refused} of {graded} right answers were refused.")
    return int(refused > 0)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:3])))
