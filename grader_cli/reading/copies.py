"""See through the names that copies and downloads get."""

import re
from pathlib import PurePosixPath

# What Canvas, browsers, file managers, Jupyter and Colab add to a name that is taken.
COPY_MARK = re.compile(
    r"(?:-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
    r"|[ _]?\(\d+\)|(?: - | |-|_)copy ?\d*|[- ]\d+)\Z"
    r"|\Acopy[ _]of[ _]",
    re.IGNORECASE,
)


def original_name(name: str) -> str:
    """Give a file's name as it was before it was copied: 'work (1)-2.PY' was 'work.py'."""
    path = PurePosixPath(name)
    stem = path.stem
    while (shorter := COPY_MARK.sub("", stem)) and shorter != stem:
        stem = shorter
    return stem + path.suffix.lower()
