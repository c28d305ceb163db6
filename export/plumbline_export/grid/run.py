"""Running the whole grid, and writing its report."""

from collections.abc import Mapping, Sequence
from itertools import product
from pathlib import Path

from plumbline.models.suite import Models
from plumbline_export.datasets import Corpus
from plumbline_export.grid import report
from plumbline_export.grid.experiment import Experiment
from plumbline_export.grid.presets import Preset
from plumbline_export.grid.samples import expansion_counts, sample

_CAUTION = (
    "Figures are percentages, with 95% bootstrap intervals over the items. An interval shows how much a figure depends "
    "on which items were drawn for the test. It does not cover another training sample, seed or LLM. The thesis used "
    "Llama-3.1-8B-Instruct, bert-base-uncased and whole data sets; allsides stands in for its FlipBias, and "
    "hyperpartisan for its MFC."
)


def run_grid(
    models: Models,
    corpus: Corpus,
    sentence_sets: Sequence[str],
    article_sets: Sequence[str],
    sizes: Mapping[str, int],
    preset: Preset,
    out: Path,
) -> str:
    sentences = [sample(corpus, name, "sentence", sizes) for name in sentence_sets]
    articles = [sample(corpus, name, "article", sizes) for name in article_sets]
    experiment = Experiment(models, preset)
    pairs = [list(experiment.run(*pair)) for pair in [*product(articles, sentences), *product(sentences, articles)]]
    trained = ", ".join(f"{len(data.splits['train'])} of {data.name}" for data in sentences + articles)
    parts = ["# The grid", f"LLM: {models.llm.name}. Classifiers: {preset.base}. Training items: {trained}.", _CAUTION]
    parts += ["![Macro-F1 of each method](grid.png)", *(part for pair in pairs for part in report.pair_tables(pair))]
    for name in sentence_sets:
        rows = corpus.judged(name)
        parts += report.expansion_table(name, len(rows), expansion_counts(rows, models.embedder))
    for data in articles:
        parts += report.compression_table(data.name, experiment.compression(data.splits["test"]))
    out.mkdir(parents=True, exist_ok=True)
    report.plot(pairs, out / "grid.png")
    (out / "grid.md").write_text(text := "\n\n".join(parts) + "\n", "utf-8")
    return text
