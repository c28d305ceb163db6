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
    return table(["Variant", "Keyword", "Controversies", "Match", "Shuffled", "p", "Gap", "Shuffled", "p"], lines)


def _against_shuffled(controversies: Sequence[Controversy], leans: Mapping[str, str | None]) -> list[str]:
    """Two measures, each beside its mean over shuffled leans, and the share of shuffles that reach it.

    Match: the share of left and right outlets on their camp's side, where the camp that fits better is "for".
    Gap: how far apart the two camps' shares of favourable sentences are.
    """
    outlets = sorted({s.outlet for c in controversies for s in c.outlets if leans.get(s.outlet) in ("left", "right")})
    favour, against = counts = np.zeros((2, len(outlets), len(controversies)))
    for column, controversy in enumerate(controversies):
        for stance in (stance for stance in controversy.outlets if stance.outlet in outlets):
            counts[:, outlets.index(stance.outlet), column] = stance.sentences_for, stance.sentences_against
    if not (sides := np.sign(favour - against)).any():
        return [""] * 6
    camps, chance = np.array([1 if leans[outlet] == "right" else -1 for outlet in outlets]), np.random.default_rng(0)
    orders = np.array([camps, *(chance.permutation(camps) for _ in range(_SHUFFLES))])
    match = (1 + np.abs(orders @ sides).sum(axis=1) / np.abs(sides).sum()) / 2
    (right_for, right), (left_for, left) = (
        (camp @ favour, camp @ (favour + against)) for camp in (orders > 0, orders < 0)
    )
    # Each controversy's gap weighs as right × left / (right + left), which is how exactly it is known.
    total = np.maximum(right + left, 1)
    gap = (np.abs(right_for * left - left_for * right) / total).sum(axis=1) / np.maximum(
        (right * left / total).sum(axis=1), 1e-9
    )
    return [f"{value:.3f}" for real in (match, gap) for value in (real[0], real[1:].mean(), (real >= real[0]).mean())]
