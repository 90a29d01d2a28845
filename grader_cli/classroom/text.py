"""Keep what students wrote, their names included, harmless in terminals, files and sheets."""

import csv
import io
import re
import zlib
from collections.abc import Iterable

MAX_NAME_BYTES = 150
UNSAFE_IN_FILE_NAMES = re.compile(r'[<>:"/\\|?*%]|^[. ]|[. ]\Z')
WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)
HARMLESS = re.compile(r"-[\d.,]*")  # a negative number, or Moodle's dash for "none"


def shown(text: str, limit: int = 300) -> str:
    """Give one line of text, with no control characters."""
    line = "".join(char if char.isprintable() else "?" for char in " ".join(text.split()))
    return line if len(line) <= limit else line[: limit - 3] + "..."


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def file_stem(student: str) -> str:
    """Give a file name, valid on every system, that no other student's id gives."""
    stem = UNSAFE_IN_FILE_NAMES.sub(lambda found: f"%{ord(found[0]):02X}", student)
    if WINDOWS_DEVICE.fullmatch(stem):
        stem = f"%{ord(stem[0]):02X}{stem[1:]}"
    if len(whole := stem.encode()) > MAX_NAME_BYTES:
        stem = f"{whole[:MAX_NAME_BYTES].decode(errors='ignore')}%{zlib.crc32(whole):08x}"
    return stem


def csv_bytes(rows: Iterable[Iterable[object]]) -> bytes:
    """Write rows in which a spreadsheet finds no formula."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in rows)
    return text.getvalue().encode()


def _cell(value: object) -> str:
    text = "" if value is None else str(value)
    is_formula = text.lstrip().startswith(("=", "+", "-", "@")) and not HARMLESS.fullmatch(text)
    return f"'{text}" if is_formula else text
