"""From labelled texts to indicators, and from those to a descriptor classifier and an indicator store."""

import json
import shutil
from collections.abc import Sequence
from pathlib import Path

from plumbline.bias.alignment import Alignment
from plumbline.bias.descriptor import aspects_alone
from plumbline.bias.vote import VOTERS, Indicator, save_indicators
from plumbline.errors import PlumblineError
from plumbline.models.card import Card
from plumbline.models.choice import SHIPPED
from plumbline.models.encoder import NAMES, load_mask
from plumbline.models.suite import Models
from plumbline.text.labelled import Judged
from plumbline.text.masks import Masked
from plumbline_export.datasets import Corpus
from plumbline_export.describing import Describer, judgeable
from plumbline_export.sample import SAMPLE

BASE = "sentence-transformers/paraphrase-MiniLM-L3-v2"


def with_indicators(corpus: Corpus, models: Models, sentences: int, articles: int) -> list[Judged]:
    """The training rows that have an indicator, and so many more of each table, for which the LLM writes one."""
    rows = [row for row in corpus.judged_with_stories() if row.split == "train"]
    wanted = [
        row
        for name in corpus.names
        for unit, most in (("sentence", sentences), ("article", articles))
        for row in judgeable([r for r in rows if (r.dataset, r.unit, r.indicator) == (name, unit, None)], most)
    ]
    given = [row for row in rows if row.indicator]
    if len(given + wanted) < VOTERS or len({row.label for row in given + wanted}) < 2:
        raise PlumblineError(f"{corpus.folder} needs at least {VOTERS} English training rows, with both labels.")
    written = Describer(models).describe(wanted, Alignment.serving(models), told=True)
    return given + [row.model_copy(update={"indicator": text}) for row, text in zip(wanted, written, strict=True)]


def train_descriptor(rows: Sequence[Judged], models: Models, base: str, seed: int, out: Path) -> None:
    from plumbline_export.classifier import BIAS, Classifier, bias_case
    from plumbline_export.fitting import Schedule

    aspects = [aspects_alone([row.indicator or ""]) for row in rows]
    mask = load_mask(SHIPPED / "text", "names")
    cases = [bias_case(Masked(text, mask).text, r.label) for r, text in zip(rows, aspects, strict=True)]
    classifier = Classifier(base, BIAS, seed)
    # The thesis's schedule. A small encoder needs a higher rate, and a small table more passes.
    rate, epochs = 1e-4 if classifier.model.config.hidden_size < 768 else 2e-5, max(3, min(30, 500 // len(cases)))
    schedule = Schedule(rate, epochs, batch_size=8, longest=384)
    classifier.fit(cases, schedule, f"Training on {len(cases):,} indicators")
    classifier.save(out, Card(name=out.resolve().name, role="descriptor", kind="classifier", mask="names"))
    shutil.copy(SHIPPED / "text" / NAMES, out)
    (out / SAMPLE).write_text(json.dumps(aspects[:1000]), "utf-8")
    store = [Indicator(label=r.label, text=r.text, indicator=text) for r, text in zip(rows, aspects, strict=True)]
    save_indicators(out, models.embedder.embed(aspects), store)
