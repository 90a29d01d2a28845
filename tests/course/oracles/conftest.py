"""These tests compare the solutions with code that we did not write."""

import sys

from grader_cli.course import load_course

sys.path.append(str(load_course().root / "solutions"))
