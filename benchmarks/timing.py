"""Time commands against each other, in one run, so that a busy machine slows them all alike."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

Trial = Callable[[], float]  # does the job once, and returns the seconds that it took

GRADE = (sys.executable, "-m", "grader_cli")
IMPORT_TORCH = (sys.executable, "-c", "import torch")


def command(words: Sequence[str], cwd: Path | None = None, status: int = 0) -> Trial:
    """Time a command from start to exit. Any other exit status than `status` stops the run."""

    def trial() -> float:
        start = time.perf_counter()
        done = subprocess.run(
            words, cwd=cwd, stdin=subprocess.DEVNULL, capture_output=True, check=False
        )
        seconds = time.perf_counter() - start
        if done.returncode != status:
            output = (done.stdout + done.stderr).decode(errors="replace")
            sys.exit(f"{' '.join(words)} exited with {done.returncode}:\n{output}")
        return seconds

    return trial


def medians(trials: Mapping[str, Trial], rounds: int = 9) -> dict[str, float]:
    """Run the trials in turn, `rounds` times, after one round that only warms the caches."""
    samples = [{name: trial() for name, trial in trials.items()} for _ in range(rounds + 1)]
    return {name: statistics.median(sample[name] for sample in samples[1:]) for name in trials}


def print_ratios(seconds: Mapping[str, float], baseline: str) -> None:
    width = max(map(len, seconds))
    for name, value in seconds.items():
        print(f"{name:<{width}}  {value * 1000:6.0f} ms  {value / seconds[baseline]:5.2f}")
