"""Read the files of a course, and name the file and the cause when one is broken."""

import tomllib
from pathlib import Path
from typing import TypeVar

import msgspec

from grader_cli.errors import CourseError

T = TypeVar("T")


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise CourseError(f"{path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise CourseError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error


def read_toml(path: Path, schema: type[T], newest_format: int | None = None) -> T:
    """Load a TOML file as `schema`. With `newest_format`, refuse a file of a later format."""
    try:
        data = tomllib.loads(read_text(path))
        found = data.get("format")
        if newest_format and isinstance(found, int) and found > newest_format:
            raise CourseError(
                f"{path} has format {found}, and this version reads up to format {newest_format}. "
                "Upgrade transformerlings."
            )
        return msgspec.convert(data, schema)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise CourseError(f"{path}: {error}") from error
