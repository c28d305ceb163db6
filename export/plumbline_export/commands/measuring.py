"""Commands that measure."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click

from plumbline import Plumbline
from plumbline.models.card import read_card
from plumbline.models.choice import choose
from plumbline.settings import load_settings
from plumbline.text.labelled import Split
from plumbline_export.commands.options import data_option, split_option, tagger_option
from plumbline_export.datasets import Corpus
from plumbline_export.harness.homes import scratch_home, share_downloads

_BENCHMARKS = ["page", "start", "batch", "explain", "features", "topics", "look-up", "scale"]


@click.command()
@data_option
@click.option("--sentences", multiple=True, default=["basil"], metavar="TABLE", help="A data set of sentences.")
@click.option("--articles", multiple=True, default=["hyperpartisan"], metavar="TABLE", help="One of articles.")
@click.option("--preset", type=click.Choice(["plumbline", "thesis"]), default="plumbline")
@click.option("--base", help="Another encoder than the preset's.")
@click.option("--train", type=click.IntRange(2), default=100, help="Training items of each data set.")
@click.option("--test", type=click.IntRange(1), default=100)
@click.option("--validation", type=click.IntRange(0), default=60, help="Sentences for the sweep over τ.")
@click.option("--out", type=Path, default=Path("runs/grid"))
def grid(
    data: Path, sentences: list[str], articles: list[str], preset: str, base: str | None, out: Path, **sizes: int
) -> None:
    """Run the thesis's experiments."""
    from plumbline_export.describing import cached_models
    from plumbline_export.grid.presets import PRESETS
    from plumbline_export.grid.run import run_grid

    chosen = replace(PRESETS[preset], base=base or PRESETS[preset].base)
    with cached_models() as models:
        click.echo(run_grid(models, Corpus(data), sentences, articles, sizes, chosen, out))


@click.command()
@data_option
@split_option
@click.option("--set", "sets", multiple=True, type=(str, int), metavar="TABLE ROWS", help="Default: 100 of each.")
def methods(data: Path, split: Split, sets: list[tuple[str, int]]) -> None:
    """Measure the methods that use the descriptor, beside text."""
    from plumbline_export.describing import cache_folder, judgeable
    from plumbline_export.method_study import compare

    rows = [row for row in Corpus(data).judged_with_stories() if row.split == split]
    sizes = dict(sets) or dict.fromkeys((row.dataset for row in rows), 100)
    chosen = {name: judgeable([row for row in rows if row.dataset == name], size) for name, size in sizes.items()}
    if not chosen or not all(chosen.values()):
        raise click.ClickException(f"A table in {data} has no {split} rows.")
    with Plumbline(llm_cache=cache_folder()) as plumbline:
        click.echo(compare(plumbline, chosen))


@click.command()
@data_option
@click.option("--model", type=Path, help="An exported model. Default: the shipped ones.")
@click.option("--only", multiple=True, type=click.Choice(["text", "stance", "sentiment", "headlines"]))
@split_option
def evaluate(data: Path, model: Path | None, only: Sequence[str], split: Split) -> None:
    """Measure verdicts, stance, sentiment towards a target, and headlines."""
    from plumbline_export.evaluation import evaluate_text
    from plumbline_export.figures import as_table
    from plumbline_export.headline_study import compare_variants
    from plumbline_export.library_study import evaluate_sentiment
    from plumbline_export.stance.evaluation import evaluate_stance

    corpus, role = Corpus(data), read_card(model).role if model else None
    if role == "descriptor":
        raise click.ClickException("Choose it with `plumbline models use`, then run `make evaluate-methods`.")
    only = only or ([role] if role else ["text", "stance", "sentiment", "headlines"])
    with scratch_home() as home, Plumbline(home=home) as plumbline:
        if model and role:
            choose(home, role, model)
        studies = {"text": evaluate_text, "stance": evaluate_stance, "sentiment": evaluate_sentiment}
        figures = [figure for name in studies if name in only for figure in studies[name](plumbline, corpus, split)]
    if figures:
        click.echo(as_table(figures))
    if "headlines" in only and "allsides" in corpus.names:
        click.echo(f"\n{compare_variants(corpus, split)}")
    elif not figures:
        raise click.ClickException(f'No row in {data} that this model can judge has "{split}" in its split column.')


@click.command()
@data_option
@tagger_option
@click.option("--base", default="sentence-transformers/all-MiniLM-L6-v2", help="The encoder to fine-tune.")
@click.option("--train", "train_rows", default=400, help="Training rows of each data set.")
@click.option("--test", "test_rows", default=300, help="Test rows of each data set.")
@click.option("--out", type=Path, default=Path("runs/masks"))
def masks(data: Path, tagger: str, base: str, train_rows: int, test_rows: int, out: Path) -> None:
    """Compare the six ways to show names, within and across fake-news data sets."""
    from plumbline_export.mask_study import Study, as_tables, run_study

    click.echo(as_tables(run_study(Corpus(data), Study(base, tagger, train_rows, test_rows), out)))


@click.command()
@data_option
@click.option("--keyword", "keywords", multiple=True, default=["immigration", "healthcare", "gun control"])
@click.option("--home", type=Path, default=Path("runs/library"), help="The study's own library.")
def sides(data: Path, keywords: Sequence[str], home: Path) -> None:
    """Compare the sides of both variants' controversies with the leans of allsides' outlets."""
    from plumbline_export.library_study import compare_variants

    corpus = Corpus(data)
    leans = {row.outlet or "": row.lean for row in corpus.judged("allsides")}
    if not leans:
        raise click.ClickException(f"{data} has no table named allsides.")
    with Plumbline(home=share_downloads(home)) as plumbline:
        plumbline.library.add(*corpus.files("allsides"))
        click.echo(compare_variants(plumbline, leans, keywords))


@click.command()
@data_option
@split_option
def pages(data: Path, split: Split) -> None:
    """Measure the extension on saved real pages, in Chromium."""
    from plumbline_export import real_pages

    saved = [page for page in Corpus(data).read("pages", real_pages.SavedPage) if page.split == split]
    if not saved:
        raise click.ClickException(f"{data} has no table named pages with {split} rows.")
    click.echo(real_pages.as_table(real_pages.visit_all(saved)))


@click.command()
@data_option
@split_option
@click.option("--sentences", default=60)
@click.option("--articles", default=20)
@click.option("--out", type=Path, default=Path("runs/explanations.jsonl"), help="Where the outputs go, to be read.")
def explanations(data: Path, split: Split, sentences: int, articles: int, out: Path) -> None:
    """Measure how grounded the explanations of the LLM in use are."""
    from plumbline_export import groundedness

    rows = groundedness.choose_rows(Corpus(data), split, sentences, articles)
    click.echo(groundedness.measure(rows, out))


@click.command()
@click.option("--data", type=Path, metavar="DIR", help="Take the texts from these tables. Default: generated ones.")
@click.option("--only", multiple=True, type=click.Choice(_BENCHMARKS))
@click.option("--rows", default=50_000, help="Sentences in the batch.")
def bench(data: Path | None, only: tuple[str, ...], rows: int) -> None:
    """Time Plumbline beside its alternatives."""
    from plumbline_export.bench.run import run

    for line in run(data, only, rows):
        click.echo(line)


@click.command()
@click.option("--layers", default=32, help="Layers of the generated model.")
@click.option("--allow-cpu", is_flag=True, help="Go on without a GPU.")
def gpu(layers: int, allow_cpu: bool) -> None:
    """Check and time the GPU path. It needs no network."""
    from plumbline_export.bench.gpu import check_gpu

    for line in check_gpu(layers, allow_cpu):
        click.echo(line)


@click.command()
@click.option("--clients", default=16)
@click.option("--seconds", type=click.IntRange(5), default=600)
def load(clients: int, seconds: int) -> None:
    """Put a server of its own under load, with the LLM in use."""
    from plumbline.models.provision import Provision
    from plumbline_export.harness.servers import Server
    from plumbline_export.load import put_under_load

    settings = load_settings()
    with scratch_home() as home:
        server = Server(home, "--llm", settings.endpoint or Provision(settings).model.path)
        try:
            result = put_under_load(server, clients, seconds)
        finally:
            server.stop()
    click.echo(f"Requests: {dict(result.outcomes)}\nMedian megabytes in each fifth: {result.memory_by_fifths}")
    if result.faults:
        raise click.ClickException(f"Some requests failed: {result.faults}")


COMMANDS = [load, grid, methods, evaluate, masks, sides, pages, explanations, bench, gpu]
