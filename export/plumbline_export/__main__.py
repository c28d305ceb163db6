"""What the Makefile runs."""

import click

from plumbline.cli.options import Commands
from plumbline_export.commands import building, measuring


@click.group(cls=Commands, commands=[*building.COMMANDS, *measuring.COMMANDS])
def main() -> None:
    """Train, export and measure Plumbline's models."""


if __name__ == "__main__":
    main()
