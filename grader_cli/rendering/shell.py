"""Write a command that the user can paste into their shell."""

import os
import shlex
import subprocess


def command_line(*words: str) -> str:
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
