"""`grade module3`: grade modules."""

import click


@click.command()
def run() -> None:
    """Grade modules."""
