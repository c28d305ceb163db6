"""Stance's figures, measured through the function behind `plumbline stance --batch`."""

from collections.abc import Iterator, Sequence

import numpy as np

from plumbline import Plumbline, measures
from plumbline.measures import by_item
from plumbline.models.card import OPINIONS
from plumbline.stance.records import Stance
from plumbline.text.labelled import Split
from plumbline_export.datasets import Claim, Corpus
from plumbline_export.figures import Figure, figure
from plumbline_export.stance.data import Argument


def evaluate_stance(plumbline: Plumbline, corpus: Corpus, split: Split) -> Iterator[Figure]:
    if claims := [row for row in corpus.read("claimbuster", Claim) if row.split == split]:
        results = plumbline.stance_rows({"text": row.text} for row in claims)
        said = [result.checkable if isinstance(result, Stance) else None for result in results]
        counts = by_item([row.label == "checkable" for row in claims], said)
        yield figure("ClaimBuster, checkability, macro-F1", measures.macro_f1, counts)
    for name, title in (("iam", "IAM"), ("poliinfo", "PoliInfo")):
        rows = [row for row in corpus.read(name, Argument) if row.split == split]
        judged = [r if isinstance(r, Stance) else None for r in plumbline.stance_rows(dict(row) for row in rows)]
        # Japanese is refused unless the user's model for it is in use.
        if sum(map(bool, judged)) > len(judged) / 2:
            yield from _opinions(title, rows, judged)
            yield from _papers_measures(title, rows, judged) if rows[0].stance else []


def _opinions(name: str, rows: Sequence[Argument], judged: Sequence[Stance | None]) -> Iterator[Figure]:
    sides = [
        by_item([row.opinion == o for row in rows], [s.opinion == o if s else None for s in judged]) for o in OPINIONS
    ]
    silent = np.hstack([by_item([row.opinion == o for row in rows], [o == "none"] * len(rows)) for o in OPINIONS])
    yield figure(f"{name}, opinion, three-way macro-F1", measures.mean_f1, np.hstack(sides), silent)


def _papers_measures(name: str, rows: Sequence[Argument], judged: Sequence[Stance | None]) -> Iterator[Figure]:
    irrelevant = [not s.relevant if s else None for s in judged]
    for merge in ("majority", "strict"):
        truth = [not row.relevant(merge) for row in rows]
        yield figure(f"{name}, not relevant ({merge} votes), F", measures.f1, by_item(truth, irrelevant))
    checkable = by_item([bool(row.checkable) for row in rows], [s.checkable if s else None for s in judged])
    yield figure(f"{name}, checkable, F", measures.f1, checkable)
    voiced = by_item([row.opinion != "none" for row in rows], [s.opinion != "none" if s else None for s in judged])
    yield figure(f"{name}, opinion or none, weighted F", measures.weighted_f1, voiced)
    # The paper's second classifier is given the sentences that have an opinion, and must choose a side.
    sided = [(row, s) for row, s in zip(rows, judged, strict=True) if row.opinion != "none"]
    sides = by_item([row.opinion == "for" for row, _ in sided], [s.side == "for" if s else None for _, s in sided])
    yield figure(f"{name}, side, weighted F", measures.weighted_f1, sides)
