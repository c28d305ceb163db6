"""Murayama et al.'s experiment: six ways to show names to a fake-news classifier, tested on other data sets."""

import json
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from pathlib import Path
from statistics import fmean

from plumbline.errors import PlumblineError
from plumbline.models.heads import Head
from plumbline.text.labelled import Labelled
from plumbline.text.masks import EntityMask, Mask, Masked, MaskKind, unmasked
from plumbline_export.datasets import Corpus
from plumbline_export.examples import Example
from plumbline_export.fitting import Schedule
from plumbline_export.network import Network
from plumbline_export.training import write_mask

INPUTS: tuple[MaskKind, ...] = ("none", "delete", "tags", "office", "office+delete", "office+tags")
_WORDS = 60
# The paper's MultiFC ends there, which puts years between it and the other sets.
_LAST_LIAR_YEAR = 2015
# For each input and training set, the accuracy on each test set.
Accuracies = dict[str, dict[str, dict[str, float]]]


@dataclass(frozen=True)
class Study:
    encoder: str
    tagger: str
    # Rows of each data set, half of each label.
    train: int
    test: int


def run_study(corpus: Corpus, study: Study, folder: Path) -> Accuracies:
    """Each finished model's figures are kept in `folder`, so an interrupted study goes on."""
    rows = [r for r in corpus.read("fake-news", Labelled) if r.dataset != "liar2" or _early(r)]
    if not (names := sorted({row.dataset for row in rows})):
        raise PlumblineError(f"{corpus.folder} has no table named fake-news.")
    positive = min(row.label for row in rows)
    training = {name: _balanced(rows, name, "train", study.train) for name in names}
    testing = {name: _balanced(rows, name, "test", study.test) for name in names}
    entity_mask = write_mask(corpus, "office", study.tagger, folder)
    assert isinstance(entity_mask, EntityMask)
    entity_mask = replace(entity_mask, find_entities=cache(entity_mask.find_entities))
    record = folder / f"{Path(study.encoder).name}-{study.train}-{study.test}.json"
    accuracies: Accuracies = json.loads(record.read_bytes()) if record.exists() else {}
    for kind, name in product(INPUTS, names):
        if name in accuracies.setdefault(kind, {}):
            continue
        mask: Mask = unmasked if kind == "none" else replace(entity_mask, kind=kind)
        masked = [_masked(row, mask) for row in training[name]]
        network = Network(study.encoder)
        network.add_tokens({edit.replacement for text in masked for edit in text.edits if edit.replacement})
        targets = [{Head.WORDING: float(row.label == positive)} for row in training[name]]
        examples = [Example(text.text, target) for text, target in zip(masked, targets, strict=True)]
        network.fit(examples, Schedule(1e-4, epochs=3, batch_size=16), f"{name}, {kind}")
        accuracies[kind][name] = {other: _accuracy(network, testing[other], mask, positive) for other in names}
        record.write_text(json.dumps(accuracies), "utf-8")
    return accuracies


def as_tables(accuracies: Accuracies) -> str:
    names = list(accuracies[INPUTS[0]])
    tables = []
    for title, pairs in (
        ("In domain", [(name, name) for name in names]),
        ("Trained → tested", [(a, b) for a, b in product(names, names) if a != b]),
    ):
        lines = [f"| {title} | {' | '.join(INPUTS)} |", "|---" * (len(INPUTS) + 1) + "|"]
        for a, b in pairs:
            cells = " | ".join(f"{accuracies[kind][a][b]:.3f}" for kind in INPUTS)
            lines.append(f"| {a if a == b else f'{a} → {b}'} | {cells} |")
        means = " | ".join(f"{fmean([accuracies[kind][a][b] for a, b in pairs] or [0]):.3f}" for kind in INPUTS)
        tables.append("\n".join([*lines, f"| mean | {means} |"]))
    return "\n\n".join(tables)


def _early(row: Labelled) -> bool:
    return bool(row.date and row.date.year <= _LAST_LIAR_YEAR)


def _balanced(rows: Sequence[Labelled], dataset: str, split: str, size: int) -> list[Labelled]:
    own = [row for row in rows if (row.dataset, row.split) == (dataset, split)]
    groups = [[row for row in own if row.label == label] for label in sorted({row.label for row in own})]
    if len(groups) != 2:
        raise PlumblineError(f"The {split} rows of {dataset} have {len(groups)} labels; the study needs two.")
    each = min(size // 2, *map(len, groups))
    return [row for group in groups for row in random.Random(0).sample(group, each)]


def _masked(row: Labelled, mask: Mask) -> Masked:
    return Masked(" ".join(row.text.split()[:_WORDS]), mask, row.date)


def _accuracy(network: Network, rows: Sequence[Labelled], mask: Mask, positive: str) -> float:
    labelled = network.label([_masked(row, mask).text for row in rows], "Testing")
    pairs = zip(labelled, rows, strict=True)
    return fmean((example.targets[Head.WORDING] > 0.5) == (row.label == positive) for example, row in pairs)
