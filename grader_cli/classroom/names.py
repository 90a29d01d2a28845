"""Read the file names that Canvas and Moodle make."""

import re
from dataclasses import dataclass

CANVAS = re.compile(
    r"(?:(?:(?P<anon_late>late)_)?anon_(?P<token>[a-z0-9]+)"
    r"|(?P<name>\w*?)(?:_(?P<late>late))?_(?P<id>[0-9]+))"
    r"_(?:[0-9]+_(?P<file>.+)|(?P<entry>text|link)\.html)",
    re.IGNORECASE | re.DOTALL,
)
MOODLE = re.compile(
    r"(?P<name>.*?)_(?P<id>[0-9]+)_assignsubmission_[a-z]+(?:_(?P<file>.*))?", re.DOTALL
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
