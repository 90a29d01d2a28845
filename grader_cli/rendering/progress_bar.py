"""A progress bar, which leaves nothing behind and stays out of redirected output."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn


class Advance(Protocol):
    def __call__(self, note: str = "") -> None: ...


@contextmanager
def progress_bar(doing: str, steps: int) -> Iterator[Advance]:
    console = Console(stderr=True)
    with Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TextColumn("{task.fields[note]}", markup=False),
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not console.is_terminal,
    ) as bar:
        task = bar.add_task(doing, total=steps, note="")
        yield lambda note="": bar.update(task, advance=1, note=note)
