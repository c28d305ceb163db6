"""The options that several commands share."""

from pathlib import Path

import click

data_option = click.option("--data", type=Path, required=True, metavar="DIR", help="The folder of labelled tables.")
split_option = click.option("--split", type=click.Choice(["validation", "test"]), default="test")
tagger_option = click.option("--tagger", default="dslim/bert-base-NER", help="The NER model for entity masks.")
