"""Commands that judge text."""

from typing import get_args

import click

from plumbline.bias.corrections import Corrections
from plumbline.bias.request import Method
from plumbline.cli.display import print_json, show_check, show_rewrite
from plumbline.cli.inputs import batch_rows, read_source
from plumbline.cli.options import flags, json_option, setting_options
from plumbline.client import Plumbline
from plumbline.settings import load_settings

_COLUMNS = ("text", "title", "before", "after", "unit", "date")


@click.command()
@click.argument("source", metavar="[TEXT|FILE|URL|-]", required=False)
@click.option("--batch", metavar="FILE", help="A table with a text column. Prints one JSON line per row.")
@click.option("--explain", is_flag=True, help="Add the five aspects, written by the LLM.")
@click.option("--method", type=click.Choice(get_args(Method)), help="Default: text, or with --explain, combined.")
@json_option
@setting_options
def check(source: str | None, batch: str | None, explain: bool, method: Method | None, as_json: bool) -> None:
    """Judge a sentence or an article.

    \b
    plumbline check "The senator rammed through his reckless scheme." --explain
    plumbline check article.html --json
    plumbline check --batch sentences.csv
    """
    if (source is None) == (batch is None):
        raise click.UsageError("Give either a text, a file or a URL, or --batch FILE.")
    with Plumbline(**flags()) as plumbline:
        if batch is not None:
            for result in plumbline.check_rows(batch_rows(batch, _COLUMNS, method=method), explain):
                print_json(result)
            return
        document = read_source(source or "")
        checked = plumbline.check(document.text, explain, title=document.title, method=method)
        print_json(checked) if as_json else show_check(checked)


@click.command()
@click.argument("sentence")
@json_option
@setting_options
def rewrite(sentence: str, as_json: bool) -> None:
    """Say a sentence neutrally.

    \b
    plumbline rewrite "The senator rammed through his reckless scheme."
    """
    with Plumbline(**flags()) as plumbline:
        result = plumbline.rewrite(sentence)
    print_json(result) if as_json else show_rewrite(result)


@click.command()
@setting_options
def corrections() -> None:
    """Print the verdicts that you marked as wrong, as a table for `make train`.

    \b
    plumbline corrections > data/corrections.jsonl
    """
    click.echo(Corrections(load_settings(**flags()).home).as_json_lines().encode(), nl=False)
