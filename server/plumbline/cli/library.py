"""Commands on the library of articles."""

import sys
from pathlib import Path

import click

from plumbline import storage
from plumbline.cli.display import print_json, printable, progress_bar
from plumbline.cli.options import flags, json_option, setting_options
from plumbline.client import Plumbline
from plumbline.errors import LlmUnavailable
from plumbline.library.records import Controversies, Entries, Variant
from plumbline.library.shelf import write_lines
from plumbline.library.store import Store

_limit = click.option("--limit", type=click.IntRange(1), default=50, show_default=True, help="Articles to show.")
_PAGE = 1000


@click.group()
def library() -> None:
    """Keep articles from many outlets, to compare them."""


@library.command()
@click.argument("sources", metavar="FILE|FOLDER|URL...", nargs=-1, required=True)
@click.option("--keyword", help="Which of a GDELT GKG file's pages to fetch.")
@click.option(
    "--index/--no-index", default=True, help="Whether to prepare them for the side panel now, or on first use."
)
@json_option
@setting_options
def add(sources: tuple[str, ...], keyword: str | None, index: bool, as_json: bool) -> None:
    """Add pages, texts, tables, RSS or Atom feeds and GKG files. Run it again to go on after an interruption.

    \b
    plumbline library add articles.csv saved-page.html https://example.org/feed.xml
    plumbline library add 20220301000000.gkg.csv.zip --keyword Zelensky
    """
    with Plumbline(**flags()) as plumbline, progress_bar() as report:
        added = plumbline.library.add(*sources, keyword=keyword, report=report)
        notes = list(added.problems)
        try:
            if index:
                plumbline.library.index(report)
        except LlmUnavailable as error:
            notes.append(f"The articles are stored, and will be indexed on first use. {error}")
    for note in notes:
        click.echo(printable(note), err=True)
    summary = f"Added {added.added:,}; {added.known:,} already there; {len(added.problems):,} not added."
    print_json(added) if as_json else click.echo(summary)
    if added.problems:
        raise click.exceptions.Exit(1)


@library.command("list")
@_limit
@json_option
@setting_options
def list_articles(limit: int, as_json: bool) -> None:
    """List the articles, the last added first."""
    _list("", limit, as_json)


@library.command()
@click.argument("words", nargs=-1, required=True)
@_limit
@json_option
@setting_options
def search(words: tuple[str, ...], limit: int, as_json: bool) -> None:
    """List the articles that have all these words, the best match first.

    \b
    plumbline library search bridge toll
    """
    _list(" ".join(words), limit, as_json)


@library.command()
@click.argument("ids", metavar="ID...", type=int, nargs=-1, required=True)
@setting_options
def remove(ids: tuple[int, ...]) -> None:
    """Remove the articles with these numbers, as `list` shows them."""
    with Plumbline(**flags()) as plumbline:
        click.echo(f"Removed {len(plumbline.library.remove(*ids)):,}.")


@library.command()
@click.argument("file", type=Path, required=False)
@setting_options
def export(file: Path | None) -> None:
    """Write all articles to a .jsonl or .csv FILE, or as JSON Lines to standard output. `add` reads both."""
    with Plumbline(**flags()) as plumbline:
        plumbline.library.export(file) if file else write_lines(Store(plumbline.settings.home), sys.stdout)


@click.command()
@click.argument("keyword")
@click.option("--html", type=Path, metavar="FILE", help="Write a report that opens in a browser.")
@click.option("--variant", type=click.Choice(["opinion", "paper"]), default="opinion", help="paper: plain sentiment.")
@click.option("--threshold", type=click.FloatRange(0, 1), default=0.8, help="The least balance of a controversy.")
@json_option
@setting_options
def controversies(keyword: str, html: Path | None, variant: Variant, threshold: float, as_json: bool) -> None:
    """Find where the library's outlets disagree on a keyword.

    \b
    plumbline controversies immigration --html report.html
    """
    with Plumbline(**flags()) as plumbline, progress_bar() as report:
        result = plumbline.library.controversies(keyword, variant, threshold, report)
    if html:
        from plumbline.library.report import as_html

        with storage.replacing(html, private=False) as file:
            file.write(as_html(result))
        click.echo(f"Wrote {len(result.controversies)} controversies to {html}.", err=True)
    if as_json:
        print_json(result)
    elif not html:
        _show_controversies(result)


def _list(query: str, limit: int, as_json: bool) -> None:
    with Plumbline(**flags()) as plumbline:
        total = plumbline.library.search(query, 1).total
        starts = range(0, min(limit, total), _PAGE)
        articles = [a for at in starts for a in plumbline.library.search(query, min(_PAGE, limit - at), at).articles]
    if as_json:
        return print_json(Entries(total=total, articles=articles))
    for a in articles:
        click.echo(f"{a.id:6}  {a.date or ''!s:10}  {printable(a.outlet)[:24]:24}  {printable(a.title or a.url or '')}")
    click.echo(f"{len(articles):,} of {total:,} articles.", err=True)


def _show_controversies(result: Controversies) -> None:
    click.echo(
        f"{len(result.controversies)} controversies in {result.articles:,} articles by {result.outlets} outlets."
    )
    for number, found in enumerate(result.controversies, 1):
        title = ": ".join(filter(None, [found.subject, ", ".join(found.keywords[:6])]))
        click.secho(f"\n{number}. {printable(title)} (balance {found.balance:.2f})", bold=True)
        for side, voices in (("for", found.for_), ("against", found.against)):
            for voice in voices[:3]:
                click.echo(f"  {side:8}{printable(f'{voice.text} ({voice.outlet})')}")
