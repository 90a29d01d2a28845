"""Write commands and paths that the user can paste into their shell."""

import os
import shlex
import subprocess
from pathlib import Path


def command_line(*words: str) -> str:
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def shortest(path: Path) -> str:
    try:
        return min(os.path.relpath(path), str(path), key=len)
    except ValueError:  # another drive
        return str(path)
