"""Parse a notebook cell as Python, leaving out what only IPython understands."""

import ast
import re
import textwrap

CELL_MAGIC = re.compile(r"\A(\s*(?:#.*\n\s*)*)%%(\w+).*")
RUN_THEIR_BODY = ("time", "capture", "prun")
TIMED = re.compile(r"(\s*(?:[\w, ]+=\s*)?)%time\s+(.+)")
ESCAPE = re.compile(r"(\s*)(?:(?:[\w, ]+=\s*)?[%!].*|\?.*|[\w.*]+\?\??\s*)")


def parse_cell(source: str, file: str) -> ast.Module:
    """Line numbers stay those of the cell. Raises SyntaxError for what is not IPython either."""
    if magic := CELL_MAGIC.match(source):
        source = magic[1] + source[magic.end() :] if magic[2] in RUN_THEIR_BODY else ""
    lines = textwrap.dedent(source).split("\n") if _is_indented(source) else source.split("\n")
    while True:
        try:
            return ast.parse("\n".join(lines), file)
        except SyntaxError as error:
            # Going by the error spares a line that starts with % inside a string or brackets.
            if not _remove_escape(lines, (error.lineno or 0) - 1):
                raise


def _is_indented(source: str) -> bool:
    return source.lstrip("\n").startswith((" ", "\t"))


def _remove_escape(lines: list[str], index: int) -> bool:
    if not 0 <= index < len(lines):
        return False
    if timed := TIMED.fullmatch(lines[index]):
        lines[index] = timed[1] + timed[2]
        return True
    escape = ESCAPE.fullmatch(lines[index])
    if not escape:
        return False
    last = index
    while lines[last].endswith("\\") and last + 1 < len(lines):
        last += 1
    lines[index : last + 1] = [f"{escape[1]}pass", *[""] * (last - index)]
    return True
