"""How well polarity is read, and how well the sides of controversies match the outlets' known leans."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing

import numpy as np

from plumbline import Plumbline, measures
from plumbline.library.reading import Opinions
from plumbline.library.records import Controversy
from plumbline.measures import confusion
from plumbline.models.suite import Models
from plumbline.text.labelled import Split
from plumbline.text.spans import Span
from plumbline_export.datasets import Corpus, Mention
from plumbline_export.figures import Figure, figure
from plumbline_export.markdown import table

_LABELS = ("negative", "neutral", "positive")
_SHUFFLES = 2000


def evaluate_sentiment(plumbline: Plumbline, corpus: Corpus, split: Split) -> Iterator[Figure]:
    if not (rows := [row for row in corpus.read("newsmtsc", Mention) if row.split == split]):
        return
    with closing(Models(plumbline.settings)) as models:
        opinions = Opinions.of([row.text for row in rows], models.shipped_encoder)
    said = [_LABELS[opinions.towards(number, Span(row.start, row.end)).argmax()] for number, row in enumerate(rows)]
    counts = [[confusion([r.label == name], [s == name]) for name in _LABELS] for r, s in zip(rows, said, strict=True)]
    yield figure(
        "NewsMTSC, sentiment towards a target, macro-F1", measures.mean_f1, np.reshape(counts, (len(rows), -1))
    )


def compare_variants(plumbline: Plumbline, leans: Mapping[str, str | None], keywords: Sequence[str]) -> str:
    lines = []
    for variant in ("opinion", "paper"):
        found = {keyword: plumbline.library.controversies(keyword, variant).controversies for keyword in keywords}
        for name, controversies in (found | {"all": [c for each in found.values() for c in each]}).items():
            lines.append((variant, name, len(controversies), *_against_shuffled(controversies, leans)))
    return table(["Variant", "Keyword", "Controversies", "Sides match leans", "Shuffled outlets", "p"], lines)


def _against_shuffled(controversies: Sequence[Controversy], leans: Mapping[str, str | None]) -> list[str]:
    """The share of left and right outlets on their camp's side. Which camp is "for" is whichever fits better."""
    outlets = sorted({s.outlet for c in controversies for s in c.outlets if leans.get(s.outlet) in ("left", "right")})
    sides = np.zeros((len(controversies), len(outlets)))
    for row, controversy in enumerate(controversies):
        for stance in (stance for stance in controversy.outlets if stance.outlet in outlets):
            sides[row, outlets.index(stance.outlet)] = np.sign(stance.sentences_for - stance.sentences_against)
    if not sides.any():
        return ["", "", ""]
    camps, chance = np.array([1 if leans[outlet] == "right" else -1 for outlet in outlets]), np.random.default_rng(0)
    orders = np.array([camps, *(chance.permutation(camps) for _ in range(_SHUFFLES))])
    match, *shuffled = (1 + np.abs(orders @ sides.T).sum(axis=1) / np.abs(sides).sum()) / 2
    p = (1 + sum(value >= match for value in shuffled)) / (1 + _SHUFFLES)
    return [f"{match:.3f}", f"{np.mean(shuffled):.3f}", f"{p:.3f}"]
