"""Looking for shortcuts in labelled data."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path

import click

from plumbline.cli.display import printable
from plumbline.cli.options import json_option
from plumbline.errors import PlumblineError
from plumbline.text.spans import Span
from plumbline.text.tables import read_table


@click.command()
@click.argument("dataset", type=click.Path(path_type=Path))
@click.option("--ngram", type=click.IntRange(1, 5), default=2, show_default=True, help="Words in a phrase.")
@click.option("--top", type=click.IntRange(1), default=10, show_default=True, help="Phrases for each label.")
@click.option("--only", metavar="NAME", help='Only the rows whose "dataset" column says this.')
@click.option("--tagger", metavar="DIR", type=Path, help="An exported NER model, to mark more than politicians.")
@json_option
def audit(dataset: Path, ngram: int, top: int, only: str | None, tagger: Path | None, as_json: bool) -> None:
    """List the phrases that give each label away, in a table with the columns text and label.

    \b
    plumbline audit train.csv --ngram 1
    """
    from plumbline.audit.phrases import telling_phrases

    phrases = telling_phrases(_labelled(dataset, only), _name_finder(tagger), ngram, top)
    if as_json:
        return click.echo(json.dumps({"phrases": [phrase.model_dump() for phrase in phrases]}))
    for label in dict.fromkeys(phrase.label for phrase in phrases):
        click.secho(f"{printable(label):34} LMI x 10^6   p(label | phrase)   count", bold=True)
        for p in (phrase for phrase in phrases if phrase.label == label):
            click.echo(f"  {p.phrase + ' [name]' * p.name:32} {p.lmi:10,.0f} {p.p_label:19.2f} {p.count:7}")


def _labelled(dataset: Path, only: str | None) -> list[tuple[str, str]]:
    rows = []
    for row in read_table(dataset):
        missing = [f'"{column}" is missing.' for column in ("text", "label") if column not in row.cells]
        if row.problem or missing:
            raise PlumblineError(f"{dataset.name}, row {row.number}: {row.problem or missing[0]}")
        if not only or str(row.cells.get("dataset", "")).lower() == only.lower():
            rows.append((str(row.cells["text"]), str(row.cells["label"]).strip().lower().removesuffix(".0")))
    if len({label for _, label in rows}) < 2:
        raise PlumblineError(
            f"An audit needs rows of at least two labels, and {dataset.name} has {len(rows)} of fewer."
        )
    return rows


def _name_finder(tagger: Path | None) -> Callable[[str], Iterable[Span]]:
    from plumbline.models.choice import SHIPPED
    from plumbline.models.encoder import NAMES
    from plumbline.models.entities import EntityTagger
    from plumbline.text.names import NameList

    if not tagger:
        return NameList.model_validate_json((SHIPPED / "text" / NAMES).read_bytes()).people
    find = EntityTagger(tagger).find
    return lambda text: [entity.span for entity in find(text) if entity.tag == "PER"]
