"""Commands on where a text stands, and on other headlines for it."""

from typing import get_args

import click

from plumbline.cli.display import print_json, printable
from plumbline.cli.inputs import batch_rows, read_source
from plumbline.cli.options import flags, json_option, setting_options
from plumbline.client import Plumbline
from plumbline.headlines.records import Headline, Headlines, Ranker
from plumbline.stance.records import Stances


@click.command()
@click.argument("arguments", metavar="[TOPIC] TEXT|FILE|URL|-", nargs=-1)
@click.option("--batch", metavar="FILE", help="A table with the columns topic and text. Prints one JSON line per row.")
@json_option
@setting_options
def stance(arguments: tuple[str, ...], batch: str | None, as_json: bool) -> None:
    """Sort a text's sentences for and against a proposition. Without one, list the claims worth checking.

    \b
    plumbline stance "The city should allow casinos" article.html
    plumbline stance article.html
    plumbline stance --batch rows.csv
    """
    if len(arguments) not in ((1, 2) if batch is None else (0,)):
        raise click.UsageError("Give either a proposition in quotes and a text, a file or a URL, or --batch FILE.")
    with Plumbline(**flags()) as plumbline:
        if batch is not None:
            for row in plumbline.stance_rows(batch_rows(batch, ("topic", "text"))):
                print_json(row)
            return
        *topic, source = arguments
        result = plumbline.stance(topic[0] if topic else None, read_source(source).text)
    print_json(result) if as_json else _show_stances(result)


@click.command()
@click.argument("source", metavar="FILE|URL|-")
@click.option("--about", metavar="WORD", help="The subject to write around. Default: the article's main one.")
@click.option("--ranker", type=click.Choice(get_args(Ranker)), help="How support in the article is measured.")
@json_option
@setting_options
def headlines(source: str, about: str | None, ranker: Ranker | None, as_json: bool) -> None:
    """Write other headlines for an article, each with the sentence that supports it.

    \b
    plumbline headlines article.html --about drivers
    """
    document = read_source(source)
    with Plumbline(**flags()) as plumbline:
        result = plumbline.headlines(document.text, about, document.title, ranker)
    print_json(result) if as_json else _show_headlines(result)


def _show_stances(result: Stances) -> None:
    groups = {"Claims worth checking": [sentence for sentence in result.sentences if sentence.checkable]}
    if result.topic:
        groups = {
            f"{side.title()}, {'with' if backed else 'without'} evidence": [
                s for s in result.sentences if s.opinion == side and (s.verdict == side) == backed
            ]
            for side in ("for", "against")
            for backed in (True, False)
        }
    for title, sentences in groups.items():
        click.secho(f"{title}: {len(sentences)} of {len(result.sentences)}", bold=True)
        for sentence in sentences:
            click.echo(f"  - {printable(sentence.text)}")


def _show_headlines(result: Headlines) -> None:
    def show(headline: Headline) -> None:
        click.echo(f"  {printable(headline.text)}  (bias {headline.bias:.2f})")
        click.secho(f"    from: {printable(headline.evidence)}", dim=True)

    if result.original:
        click.echo(f"Original: {printable(result.original.text)}  (bias {result.original.bias:.2f})")
    click.echo(f"Main subjects: {printable(', '.join(result.subjects))}\n")
    click.secho(printable(result.message or f"Generated, about {result.about}:"), bold=True)
    for headline in result.headlines:
        show(headline)
    if result.neutral:
        click.secho("Generated, neutral:", bold=True)
        show(result.neutral)
