"""The items of one data set that a run of the grid uses."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from rich.console import Console
from rich.progress import track

from plumbline.bias.expansion import similarities
from plumbline.errors import PlumblineError
from plumbline.models.embeddings import Embedder
from plumbline.text.labelled import Judged, fingerprint
from plumbline_export.datasets import Corpus
from plumbline_export.describing import judgeable

THRESHOLDS = (0.2, 0.3, 0.4, 0.5, 0.6, 0.7)
_OWN_SPLIT = ("train", "train", "train", "validation", "test")


@dataclass(frozen=True)
class Sample:
    name: str
    unit: str
    splits: dict[str, list[Judged]]


def sample(corpus: Corpus, name: str, unit: str, sizes: Mapping[str, int]) -> Sample:
    """A table without test rows is split 3:1:1 by a hash of each text."""
    rows = [row.model_copy(update={"unit": unit}) for row in corpus.judged(name)]
    if not rows:
        raise PlumblineError(f"{corpus.folder} has no table named {name}. It has: {', '.join(corpus.names)}.")
    if not any(row.split == "test" for row in rows):
        rows = [row.model_copy(update={"split": _OWN_SPLIT[fingerprint(row.text) % len(_OWN_SPLIT)]}) for row in rows]
    splits = {split: judgeable([row for row in rows if row.split == split], size) for split, size in sizes.items()}
    if not splits["test"] or len({row.label for row in splits["train"]}) < 2:
        raise PlumblineError(f"{name} needs test rows, and training rows with both labels.")
    return Sample(name, unit, splits)


def expansion_counts(rows: Sequence[Judged], embedder: Embedder) -> dict[float, tuple[int, int, int]]:
    """For each τ: the sentences that gain the one before, the one after, and either (tables 4.3 and 4.4)."""
    cosines = np.full((len(rows), 2), -1.0)
    for index, row in enumerate(track(rows, "Counting expansions", console=Console(stderr=True))):
        sides = {side: text for side, text in enumerate([row.before, row.after]) if text}
        cosines[index, list(sides)] = similarities(row.text, list(sides.values()), embedder)
    joins = {tau: cosines > tau for tau in THRESHOLDS}
    return {tau: (int(j[:, 0].sum()), int(j[:, 1].sum()), int(j.any(axis=1).sum())) for tau, j in joins.items()}
