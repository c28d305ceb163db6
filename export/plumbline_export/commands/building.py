"""Commands that make models."""

import shlex
from pathlib import Path
from typing import get_args

import click

from plumbline.settings import load_settings
from plumbline.text.masks import MaskKind
from plumbline_export.commands.options import data_option, tagger_option
from plumbline_export.datasets import Claim, Corpus
from plumbline_export.stance.data import Merge, read_arguments

_sentences = click.option("--sentences", default=250, help="Indicators to write for each table of sentences.")
_articles = click.option("--articles", default=30, help="The same for articles.")


@click.command()
@data_option
@tagger_option
@click.option("--out", type=Path, default=Path("runs/model"), help="Where the checkpoint goes.")
@click.option("--mask", type=click.Choice(get_args(MaskKind)), default="names", help="What stands in place of names.")
@click.option("--base", help="The pretrained encoder to fine-tune.")
@click.option("--teacher", help='The larger encoder that labels ordinary news, or "none".')
@click.option("--seed", default=0)
def train_text(
    data: Path, tagger: str, out: Path, mask: MaskKind, base: str | None, teacher: str | None, seed: int
) -> None:
    """Train the text encoder."""
    from plumbline_export import training
    from plumbline_export.recipe import Recipe

    recipe = Recipe(base or Recipe.student, None if teacher == "none" else teacher or Recipe.teacher, seed=seed)
    training.train(Corpus(data), recipe, mask, tagger, out)
    _saved(out)


@click.command()
@data_option
@_sentences
@_articles
@click.option("--out", type=Path, default=Path("runs/indicators.jsonl"))
def indicators(data: Path, sentences: int, articles: int, out: Path) -> None:
    """Have the LLM write an indicator for each training row."""
    from plumbline_export.describing import cached_models
    from plumbline_export.indicators import with_indicators

    if out.resolve() == data.resolve() or out.suffix != ".jsonl":
        raise click.ClickException("Name a new .jsonl file with OUT=FILE.")
    with cached_models() as models:
        rows = with_indicators(Corpus(data), models, sentences, articles)
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_text("".join(row.model_dump_json(exclude_none=True, exclude={"dataset"}) + "\n" for row in rows), "utf-8")
    click.echo(f"Train on these {len(rows):,} with:\n  make train ROLE=descriptor DATA={shlex.quote(str(out))}")


@click.command()
@data_option
@_sentences
@_articles
@click.option("--out", type=Path, default=Path("runs/descriptor"), help="Where the checkpoint goes.")
@click.option("--base", help="The pretrained encoder to fine-tune.")
@click.option("--seed", default=0)
def train_descriptor(data: Path, sentences: int, articles: int, out: Path, base: str | None, seed: int) -> None:
    """Train the descriptor classifier, and build the indicator store."""
    from plumbline_export import indicators
    from plumbline_export.describing import cached_models
    from plumbline_export.onnx_export import require_replaceable

    require_replaceable(out, "config.json")
    with cached_models() as models:
        rows = indicators.with_indicators(Corpus(data), models, sentences, articles)
        indicators.train_descriptor(rows, models, base or indicators.BASE, seed, out)
    _saved(out)


@click.command()
@data_option
@click.option("--table", help="Which of the folder's tables: iam, poliinfo or your own.")
@click.option("--votes", type=click.Choice(["majority", "strict"]), default="majority", help="How raters are merged.")
@click.option("--out", type=Path, default=Path("runs/stance"), help="Where the checkpoint goes.")
@click.option("--base", help="The pretrained encoder to fine-tune whole.")
@click.option("--epochs", type=click.IntRange(1), default=2)
@click.option("--seed", default=0)
def train_stance(
    data: Path, table: str | None, votes: Merge, out: Path, base: str | None, epochs: int, seed: int
) -> None:
    """Train a stance classifier."""
    from plumbline_export.describing import cached_models
    from plumbline_export.stance.training import train_stance

    corpus = Corpus(data)
    claims = [claim for claim in corpus.read("claimbuster", Claim) if claim.split == "validation"]
    with cached_models() as models:
        train_stance(read_arguments(corpus, table), claims, models, out, base, votes, epochs, seed)
    _saved(out)


def _saved(out: Path) -> None:
    click.echo(f"Saved in {out}. Export it with:\n  make export-onnx MODEL={shlex.quote(str(out))}")


@click.command()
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
    click.echo(f"Labels agree with PyTorch on {agreement:.1%} of {len(sample)} texts. Serve it with:")
    click.echo(f"  plumbline models use {shlex.quote(str(out))}")


@click.command()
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


COMMANDS = [train_text, indicators, train_descriptor, train_stance, onnx, gguf]
