"""A lesson in a terminal: Markdown, with its TeX written as Unicode."""

import re

from rich.console import Console
from rich.markdown import Markdown

from grader_cli.quiz.maths import to_unicode

MAX_WIDTH = 100
# Code comes first, so that a $ inside it is left alone.
PIECES = re.compile(
    r"^```.*?^```|`[^`]+`|\\\$|\$\$(?P<block>.+?)\$\$|\$(?P<inline>[^$]+)\$",
    re.DOTALL | re.MULTILINE,
)
# rich breaks lines at no-break spaces too, so a blank that is not a space stands in for them.
NO_BREAK, STAND_IN = "\N{NO-BREAK SPACE}", "\N{BRAILLE PATTERN BLANK}"
MARKDOWN_SIGNS = re.compile(r"[\\`*_\[\]<>|&~]")


def without_tex(lesson: str) -> str:
    """Raises MathsError for a formula that a terminal cannot show."""

    def convert(piece: re.Match[str]) -> str:
        if piece["block"]:
            return f"> {_escaped(to_unicode(piece['block']))}"
        return _escaped(to_unicode(piece["inline"])) if piece["inline"] else piece[0]

    return PIECES.sub(convert, lesson)


def render_lesson(lesson: str) -> str:
    console = Console()
    with console.capture() as captured:
        text = without_tex(lesson).replace(NO_BREAK, STAND_IN)
        markdown = Markdown(text, code_theme="ansi_dark", hyperlinks=False)
        console.print(markdown, width=min(console.width, MAX_WIDTH))
    return re.sub(r" +$", "", captured.get().replace(STAND_IN, " "), flags=re.MULTILINE)


def _escaped(text: str) -> str:
    return MARKDOWN_SIGNS.sub(r"\\\g<0>", text)
