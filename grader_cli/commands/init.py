"""`grade init`: make a workspace."""

from pathlib import Path

import click

from grader_cli.commands.options import FOLDER, course_option


@click.command()
@click.argument("folder", metavar="DIR", type=FOLDER)
@course_option
def init(folder: Path, course_root: Path | None) -> None:
    """Put the exercises in DIR. Never overwrites a file."""
    from grader_cli.course import load_course
    from grader_cli.rendering.shell import command_line
    from grader_cli.workspace import create_workspace

    course = load_course(course_root)
    written, kept = create_workspace(course, folder)
    for path in written:
        click.echo(f"wrote {path}")
    for path in kept:
        click.echo(f"kept  {path} (already there)")
    first = course.modules[0]
    options = ["--course", str(course.root)] if course_root else []
    click.echo(f"\nNext: fill in the TODOs of {folder / first.file_name}, then run:")
    click.echo(f"  {command_line('cd', str(folder))}")
    click.echo(f"  {command_line('grade', first.id, *options)}")
