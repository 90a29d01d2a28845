"""The peak memory of a command and all that it starts, on Linux.

    python benchmarks/peak_memory.py /autograder/run_autograder

Forked workers share most of their pages, so this adds up proportional set sizes.
"""

import subprocess
import sys
from contextlib import suppress

import psutil


def main() -> None:
    peak = 0
    with subprocess.Popen(sys.argv[1:]) as command:
        top = psutil.Process(command.pid)
        while command.poll() is None:
            with suppress(psutil.Error):
                family = [top, *top.children(recursive=True)]
                peak = max(peak, sum(each.memory_full_info().pss for each in family))
            with suppress(subprocess.TimeoutExpired):
                command.wait(0.05)
    print(f"peak memory: {peak / 2**20:.0f} MB")


if __name__ == "__main__":
    main()
