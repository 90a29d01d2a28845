"""Read the code cells of a notebook file. nbformat takes longer to import than grading does."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from grader_cli.reading.text import MB, UnreadableFile, decode, read_limited, with_newlines

MAX_NOTEBOOK_BYTES = 64 * MB
MAX_CODE_CHARACTERS = MB
MAX_LENIENT_CHARACTERS = 8 * MB  # the lenient reader builds every output in memory


class Cell(NamedTuple):
    number: int  # among all cells, text included, from 1
    source: str


class _Marks(Struct):
    grade: Any = False
    solution: Any = False


class _Metadata(Struct):
    nbgrader: _Marks | None = None


class _StoredCell(Struct):
    cell_type: str = "code"
    source: str | list[str] | None = None
    input: str | list[str] | None = None  # its name before nbformat 4
    metadata: _Metadata | None = None


class _Stored(Struct):
    cells: list[_StoredCell] | None = None
    worksheets: "list[_Stored] | None" = None  # where the cells were before nbformat 4


def read_cells(path: Path) -> list[Cell]:
    fix = "Clear its outputs and save it again."
    return cells_in(read_limited(path, MAX_NOTEBOOK_BYTES, "a notebook", fix), path.name)


def cells_in(content: bytes, name: str) -> list[Cell]:
    """Give the cells that hold a learner's code. nbgrader's test cells are not among them."""
    stored = _decode(decode(content), name)
    sheets = stored.worksheets or [stored]
    if all(sheet.cells is None for sheet in sheets):
        raise UnreadableFile(f"{name} has no cells. Save it again from Jupyter.")
    code: list[Cell] = []
    text: list[Cell] = []
    for number, cell in enumerate((c for sheet in sheets for c in sheet.cells or ()), start=1):
        marks = (cell.metadata and cell.metadata.nbgrader) or _Marks()
        # One stray key turns an answer into a text cell.
        if marks.solution or (cell.cell_type == "code" and not marks.grade):
            source = _joined(cell.source or cell.input or "")
            (code if cell.cell_type == "code" else text).append(Cell(number, with_newlines(source)))
    cells = text + code  # so that an attempt set aside as text never replaces one that runs
    if sum(len(cell.source) for cell in cells) > MAX_CODE_CHARACTERS:
        raise UnreadableFile(f"The code in {name} is over the limit of 1 MB.")
    return cells


def _decode(text: str, name: str) -> _Stored:
    with suppress(msgspec.MsgspecError, RecursionError):
        return msgspec.json.decode(text, type=_Stored)
    if len(text) <= MAX_LENIENT_CHARACTERS:
        with suppress(ValueError, msgspec.MsgspecError, RecursionError):
            return msgspec.convert(json.loads(text), _Stored)  # Jupyter lets NaN into its JSON
    if "\n<<<<<<< " in text:
        cause = "It holds the markers of a git merge conflict: resolve that."
    else:
        cause = "It may be cut short, or another kind of file: save it again from Jupyter."
    raise UnreadableFile(f"{name} is not a valid notebook. {cause}")


def _joined(source: str | list[str]) -> str:
    if isinstance(source, str):
        return source
    # Before nbformat 3, lines were stored without their ends.
    return ("" if any(line.endswith("\n") for line in source) else "\n").join(source)
