"""The commands behind `make train`, `make export-onnx` and their kin. Each imports PyTorch only if it needs it."""

import shlex
import tempfile
from pathlib import Path
from typing import get_args

import click

from plumbline import Plumbline
from plumbline.cli.options import Commands
from plumbline.models.choice import choose
from plumbline.settings import load_settings
from plumbline.text.masks import MaskKind
from plumbline_export.datasets import Corpus, Split

_data = click.option("--data", type=Path, required=True, metavar="DIR", help="The folder of labelled tables.")
_split = click.option("--split", type=click.Choice(["validation", "test"]), default="test")
_tagger = click.option("--tagger", default="dslim/bert-base-NER", help="The NER model for entity masks.")


@click.group(cls=Commands)
def main() -> None:
    """Train, export and measure Plumbline's models."""


@main.command()
@_data
@_tagger
@click.option("--out", type=Path, default=Path("runs/model"), help="Where the checkpoint goes.")
@click.option("--mask", type=click.Choice(get_args(MaskKind)), default="names", help="What stands in place of names.")
@click.option("--base", help="The pretrained encoder to fine-tune.")
@click.option("--teacher", help='The larger encoder that labels ordinary news, or "none".')
@click.option("--seed", default=0)
def train(data: Path, tagger: str, out: Path, mask: MaskKind, base: str | None, teacher: str | None, seed: int) -> None:
    """Train the text encoder."""
    from plumbline_export import training
    from plumbline_export.recipe import Recipe

    recipe = Recipe(base or Recipe.student, None if teacher == "none" else teacher or Recipe.teacher, seed=seed)
    training.train(Corpus(data), recipe, mask, tagger, out)
    click.echo(f"Saved in {out}. Export it with:\n  make export-onnx MODEL={shlex.quote(str(out))}")


@main.command()
@click.argument("model")
@click.option("--out", type=Path, help="Where the export goes. Default: runs/NAME-onnx.")
@click.option("--biased", metavar="LABEL", help="Which label means biased, where the names do not tell.")
def onnx(model: str, out: Path | None, biased: str | None) -> None:
    """Export a checkpoint to int8 ONNX, and check it against PyTorch."""
    from plumbline_export.onnx_export import export_text_model
    from plumbline_export.sample import sample_for

    out = (out or Path("runs", f"{Path(model).resolve().name}-onnx")).resolve()
    sample = sample_for(Path(model))
    agreement = export_text_model(model, out, sample, biased)
    click.echo(f"Labels agree with PyTorch on {agreement:.1%} of {len(sample)} sentences. Serve it with:")
    click.echo(f"  plumbline models use {shlex.quote(str(out))} --role text")


@main.command()
@click.argument("model")
@click.option("--out", type=Path, help="The file to write. Default: runs/NAME-QUANTISATION.gguf.")
@click.option("--quantisation", type=click.Choice(["Q4_K_M", "Q5_K_M", "Q6_K", "Q8_0", "Q4_0"]), default="Q4_K_M")
def gguf(model: str, out: Path | None, quantisation: str) -> None:
    """Convert a Llama-family model, in a folder or on the hub, to a quantised GGUF file."""
    from plumbline.models.catalogue import CHECKPOINT_FILES, Source
    from plumbline.models.conversion import convert
    from plumbline.models.downloads import download

    models = load_settings().home / "models"
    weights = Path(model) if Path(model).is_dir() else download(Source(model, CHECKPOINT_FILES), models)
    out = (out or Path("runs", f"{Path(model).resolve().name}-{quantisation}.gguf")).resolve()
    convert(weights, out, models, quantisation)
    click.echo(f"Serve it with:\n  plumbline serve --llm {shlex.quote(str(out))}")


@main.command()
@_data
@click.option("--model", type=Path, help="An exported model. Default: the shipped one.")
@_split
def evaluate(data: Path, model: Path | None, split: Split) -> None:
    """Measure the verdicts."""
    from plumbline_export import evaluation

    with tempfile.TemporaryDirectory() as home:
        if model:
            choose(Path(home), "text", model)
        with Plumbline(home=home) as plumbline:
            figures = list(evaluation.evaluate(plumbline, Corpus(data), split))
    if not figures:
        raise click.ClickException(f'No row in {data} has "{split}" in its split column.')
    click.echo(evaluation.as_table(figures))


@main.command()
@_data
@_tagger
@click.option("--base", default="sentence-transformers/all-MiniLM-L6-v2", help="The encoder to fine-tune.")
@click.option("--train", "train_rows", default=400, help="Training rows of each data set.")
@click.option("--test", "test_rows", default=300, help="Test rows of each data set.")
@click.option("--out", type=Path, default=Path("runs/masks"))
def masks(data: Path, tagger: str, base: str, train_rows: int, test_rows: int, out: Path) -> None:
    """Compare the six ways to show names, within and across fake-news data sets."""
    from plumbline_export.mask_study import Study, as_tables, run_study

    click.echo(as_tables(run_study(Corpus(data), Study(base, tagger, train_rows, test_rows), out)))


@main.command()
@_data
@_split
def pages(data: Path, split: Split) -> None:
    """Measure the extension on saved real pages, in Chromium."""
    from plumbline_export import real_pages

    saved = [page for page in Corpus(data).read("pages", real_pages.SavedPage) if page.split == split]
    if not saved:
        raise click.ClickException(f"{data} has no table named pages with {split} rows.")
    click.echo(real_pages.as_table(real_pages.visit_all(saved)))


@main.command()
@_data
@_split
@click.option("--sentences", default=60)
@click.option("--articles", default=20)
@click.option("--out", type=Path, default=Path("runs/explanations.jsonl"), help="Where the outputs go, to be read.")
def explanations(data: Path, split: Split, sentences: int, articles: int, out: Path) -> None:
    """Measure how grounded the explanations of the LLM in use are."""
    from plumbline_export import groundedness

    rows = groundedness.choose_rows(Corpus(data), split, sentences, articles)
    click.echo(groundedness.measure(rows, out))


@main.command()
@click.option("--data", type=Path, metavar="DIR", help="Take the texts from these tables. Default: generated ones.")
@click.option("--only", multiple=True, type=click.Choice(["page", "start", "batch", "explain"]))
@click.option("--rows", default=50_000, help="Sentences in the batch.")
def bench(data: Path | None, only: tuple[str, ...], rows: int) -> None:
    """Time Plumbline beside its alternatives."""
    from plumbline_export.bench.run import run

    for line in run(data, only, rows):
        click.echo(line)


@main.command()
@click.option("--layers", default=32, help="Layers of the generated model.")
@click.option("--allow-cpu", is_flag=True, help="Go on without a GPU.")
def gpu(layers: int, allow_cpu: bool) -> None:
    """Check and time the GPU path. It needs no network."""
    from plumbline_export.bench.gpu import check_gpu

    for line in check_gpu(layers, allow_cpu):
        click.echo(line)


if __name__ == "__main__":
    main()
