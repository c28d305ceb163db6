"""Refitting the combined verdict."""

from collections.abc import Iterator
from pathlib import Path

import click

from plumbline.cli.display import print_json, progress_bar
from plumbline.cli.options import flags, json_option, setting_options
from plumbline.client import Plumbline
from plumbline.errors import PlumblineError
from plumbline.text.labelled import Judged, read_judged, some


@click.command()
@click.argument("datasets", metavar="DATASET...", nargs=-1, required=True, type=Path)
@click.option("--rows", type=click.IntRange(10, 3000), default=200, show_default=True, help="At most, of each table.")
@json_option
@setting_options
def calibrate(datasets: tuple[Path, ...], rows: int, as_json: bool) -> None:
    """Refit the combined verdict for the LLM in use, on tables with the columns text and label.

    A table's validation rows are used if it has any, and its test rows never.

    \b
    plumbline calibrate labelled.csv --llm my-model.gguf
    """
    chosen = [row.request | {"label": row.label} for path in datasets for row in some(_held_out(path), rows)]
    with Plumbline(**flags()) as plumbline, progress_bar() as report:
        fit = plumbline.calibrate(chosen, report)
    if as_json:
        return print_json(fit)
    click.echo(f"Fitted for {fit.llm}. Macro-F1 is on the same rows, which flatters the combined verdict.\n")
    click.secho(f"{'':20}  rows  weight   text  descriptor  combined", bold=True)
    for kind, w in fit.weights.items():
        click.echo(
            f"{kind:20} {w.rows:5} {w.weight:7.2f} {w.text_f1:6.3f} {w.descriptor_f1:11.3f} {w.combined_f1:9.3f}"
        )


def _held_out(path: Path) -> Iterator[Judged]:
    rows = list(read_judged(path))
    splits = {row.split for row in rows}
    if splits == {"test"}:
        raise PlumblineError(f"{path.name} has only test rows, and nothing is fitted to those.")
    return (row for row in rows if row.split == ("validation" if "validation" in splits else "train"))
