"""Choosing the encoder that serves."""

from pathlib import Path
from typing import get_args

import click

from plumbline import storage
from plumbline.cli.options import flags, setting_options
from plumbline.errors import PlumblineError
from plumbline.models import choice
from plumbline.models.card import CARD, Card, Role, read_card
from plumbline.settings import load_settings


@click.group()
def models() -> None:
    """List or choose the models that judge."""


@models.command("list")
@setting_options
def list_models() -> None:
    """Show which model has each role."""
    home = load_settings(**flags()).home
    for role in get_args(Role):
        folder = choice.model_folder(home, role)
        card = storage.load(folder / CARD, Card)
        click.echo(f"{role}\t{card.name if card else 'missing; run `plumbline models reset`'}\t{folder}")


@models.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option("--role", type=click.Choice(get_args(Role)), help="Default: the role that it was trained for.")
@setting_options
def use(folder: Path, role: Role | None) -> None:
    """Serve a model that `make export-onnx` wrote. A running server follows at once.

    \b
    plumbline models use runs/model-onnx --role text
    """
    from plumbline.models.encoder import Encoder
    from plumbline.models.pairs import PairClassifier

    card, home, probe = read_card(folder), load_settings(**flags()).home, "A model that cannot read this is not chosen."
    role = role or card.role
    # A classifier from elsewhere does not say what it reads.
    if role != card.role and (card.kind, card.role, role) != ("classifier", "text", "descriptor"):
        raise PlumblineError(f"{card.name} was trained for the {card.role} role, and cannot take the {role} role.")
    PairClassifier(folder, home / "models").logits(probe, probe) if role == "stance" else Encoder(folder).read(probe)
    choice.choose(home, role, folder)
    click.echo(f"{card.name} now has the {role} role.")


@models.command()
@setting_options
def reset() -> None:
    """Go back to the shipped models."""
    choice.reset(load_settings(**flags()).home)
    click.echo("The shipped models are in use.")
