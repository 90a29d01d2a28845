"""Read the file names that Canvas, Moodle and students' own computers make."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath

CANVAS = re.compile(
    r"(?:(?:(?P<anon_late>late)_)?anon_(?P<token>[a-z0-9]+)"
    r"|(?P<name>\w*?)(?:_(?P<late>late))?_(?P<id>[0-9]+))"
    r"_(?:[0-9]+_(?P<file>.+)|(?P<entry>text|link)\.html)",
    re.IGNORECASE | re.DOTALL,
)
MOODLE = re.compile(
    r"(?P<name>.*?)_(?P<id>[0-9]+)_assignsubmission_[a-z]+(?:_(?P<file>.*))?", re.DOTALL
)
# What Canvas, browsers, file managers, Jupyter and Colab add to a name that is taken.
COPY_MARK = re.compile(
    r"(?:-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
    r"|[ _]?\(\d+\)|(?: - | |-|_)copy ?\d*|[- ]\d+)\Z"
    r"|\Acopy[ _]of[ _]",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class LmsName:
    student: str
    id: str  # Canvas's user id, or Moodle's participant id; empty under anonymous grading
    file: str  # empty for a Moodle folder
    late: bool = False


def canvas_name(name: str) -> LmsName | None:
    if not (found := CANVAS.fullmatch(name)):
        return None
    file = found["file"] or f"{found['entry']}.html"
    late = bool(found["late"] or found["anon_late"])
    if found["token"]:
        return LmsName(f"anon_{found['token']}", "", file, late)
    return LmsName(found["name"] or found["id"], found["id"], file, late)


def moodle_name(name: str) -> LmsName | None:
    found = MOODLE.fullmatch(name)
    return (
        LmsName(found["name"] or found["id"], found["id"], found["file"] or "") if found else None
    )


def original_name(name: str) -> str:
    """Give a file's name as it was before it was copied: 'work (1)-2.PY' was 'work.py'."""
    path = PurePosixPath(name)
    stem = path.stem
    while (shorter := COPY_MARK.sub("", stem)) and shorter != stem:
        stem = shorter
    return stem + path.suffix.lower()
