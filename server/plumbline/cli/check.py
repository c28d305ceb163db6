"""Commands that judge text."""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_args

import click

from plumbline.bias.corrections import Corrections
from plumbline.bias.request import Method
from plumbline.bias.results import Failure
from plumbline.cli.display import show_check, show_rewrite
from plumbline.cli.options import flags, setting_options
from plumbline.client import Plumbline
from plumbline.errors import PlumblineError
from plumbline.settings import load_settings
from plumbline.text import files, tables

_COLUMNS = ("text", "title", "before", "after", "unit", "date")


@click.command()
@click.argument("source", metavar="[TEXT|FILE|URL|-]", required=False)
@click.option("--batch", metavar="FILE", help="A table with a text column. Prints one JSON line per row.")
@click.option("--explain", is_flag=True, help="Add the five aspects, written by the LLM.")
@click.option("--method", type=click.Choice(get_args(Method)), default="text", help="How the verdict is reached.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@setting_options
def check(source: str | None, batch: str | None, explain: bool, method: Method, as_json: bool) -> None:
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
            for result in plumbline.check_rows(_rows(batch, method), explain):
                click.echo(result.model_dump_json().encode())
            return
        document = _read(source or "")
        checked = plumbline.check(document.text, explain, title=document.title, method=method)
        click.echo(checked.model_dump_json().encode()) if as_json else show_check(checked)


@click.command()
@click.argument("sentence")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@setting_options
def rewrite(sentence: str, as_json: bool) -> None:
    """Say a sentence neutrally.

    \b
    plumbline rewrite "The senator rammed through his reckless scheme."
    """
    with Plumbline(**flags()) as plumbline:
        result = plumbline.rewrite(sentence)
    click.echo(result.model_dump_json().encode()) if as_json else show_rewrite(result)


@click.command()
@setting_options
def corrections() -> None:
    """Print the verdicts that you marked as wrong, as a table for `make train`.

    \b
    plumbline corrections > data/corrections.jsonl
    """
    click.echo(Corrections(load_settings(**flags()).home).as_json_lines().encode(), nl=False)


def _read(source: str) -> files.Document:
    if source == "-":
        return files.read_bytes(sys.stdin.buffer.read(files.LARGEST_FILE + 1))
    if re.fullmatch(r"https?://\S+", source, re.IGNORECASE):
        return files.read_url(source)
    # Unlike Path.exists, this takes a text that is too long for a file's name.
    if os.path.exists(source) or re.search(r"\.(?:txt|md|x?html?)$", source, re.IGNORECASE):  # noqa: PTH110
        if source.lower().endswith(tables.TABLE_SUFFIXES):
            raise PlumblineError(f"{source} is a table. Check its rows with --batch.")
        return files.read_file(Path(source))
    return files.Document(source)


def _rows(batch: str, method: Method) -> Iterator[dict[str, Any] | Failure]:
    for row in tables.read_json_lines(sys.stdin.buffer) if batch == "-" else tables.read_table(Path(batch)):
        if row.problem:
            yield Failure(error=f"Row {row.number}: {row.problem}", code=PlumblineError.code)
        else:
            yield {name: row.cells[name] for name in _COLUMNS if name in row.cells} | {"method": method}
