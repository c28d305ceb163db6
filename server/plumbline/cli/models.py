"""Choosing the encoder that serves."""

from pathlib import Path
from typing import get_args

import click

from plumbline import storage
from plumbline.cli.options import flags, setting_options
from plumbline.models import choice
from plumbline.models.card import CARD, Card
from plumbline.settings import load_settings


@click.group()
def models() -> None:
    """List or choose the models that judge."""


@models.command("list")
@setting_options
def list_models() -> None:
    """Show which model has each role."""
    home = load_settings(**flags()).home
    for role in get_args(choice.Role):
        folder = choice.model_folder(home, role)
        card = storage.load(folder / CARD, Card)
        click.echo(f"{role}\t{card.name if card else 'missing; run `plumbline models reset`'}\t{folder}")


@models.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option("--role", type=click.Choice(get_args(choice.Role)), default="text")
@setting_options
def use(folder: Path, role: choice.Role) -> None:
    """Serve a model that `make export-onnx` wrote. A running server follows at once.

    \b
    plumbline models use runs/model-onnx --role text
    """
    from plumbline.models.encoder import Encoder

    encoder = Encoder(folder)
    encoder.read("A model that cannot read this is not chosen.")
    choice.choose(load_settings(**flags()).home, role, folder)
    click.echo(f"{encoder.card.name} now has the {role} role.")


@models.command()
@setting_options
def reset() -> None:
    """Go back to the shipped models."""
    choice.reset(load_settings(**flags()).home)
    click.echo("The shipped models are in use.")
