"""Fitting a stance model's thresholds to validation rows."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from sklearn.metrics import average_precision_score, f1_score

from plumbline.models.card import OPINIONS, StanceFit
from plumbline.models.suite import Models
from plumbline.stance.judging import gather
from plumbline_export.datasets import Claim
from plumbline_export.stance.data import Argument, Merge

_FEWEST = 20  # rows of each label
# Without relevance labels: the share of the sentences with an opinion on a topic that may seem irrelevant to it.
_LOST, _USUAL_COSINE = 0.03, 0.2
_CLOSENESS = (0.0, 2.0, 4.0, 6.0)
_STEPS = np.arange(-4, 4.01, 0.25)


def fit_thresholds(
    models: Models, folder: Path, rows: Sequence[Argument], claims: Sequence[Claim], merge: Merge
) -> StanceFit:
    fit, found = models.card(folder).stance, gather(models, folder, [(row.text, row.topic) for row in rows])
    relevance = np.array([evidence.relevant for evidence in found], float)
    truth = np.array([OPINIONS.index(row.opinion) for row in rows])
    voiced, enough = truth != 2, min((truth != 2).sum(), (truth == 2).sum()) >= _FEWEST
    if fit.whole:
        relevant_from = _threshold(relevance, [bool(row.relevant(merge)) for row in rows])
        checkable_from = _threshold([e.checkable for e in found], [bool(row.checkable) for row in rows])
    else:
        relevant_from = round(float(np.quantile(relevance[voiced], _LOST)), 2) if enough else _USUAL_COSINE
        logits = [evidence.checkable for evidence in gather(models, folder, [(claim.text, None) for claim in claims])]
        checkable_from = _threshold(logits, [claim.label == "checkable" for claim in claims])
    offset = closeness = 0.0
    if enough:
        opinions = np.array([evidence.opinions for evidence in found])
        if not fit.whole:
            margins = opinions[:, :2].max(axis=1) - opinions[:, 2]
            closeness = max(_CLOSENESS, key=lambda w: average_precision_score(voiced, margins + w * relevance))
            opinions[:, 2] -= closeness * (relevance - 0.5)
        truth = np.where(voiced & [evidence.negated for evidence in found], 1 - truth, truth)
        heard = fit.whole | (relevance >= relevant_from)
        said = [np.where(heard, (opinions + np.array([0, 0, step])).argmax(axis=1), 2) for step in _STEPS]
        offset = _best([sum(f1_score(truth, s, average=mean) for mean in ("macro", "weighted")) for s in said])
    changes = {"relevant_from": relevant_from, "checkable_from": checkable_from, "closeness": closeness}
    return fit.model_copy(update=changes | {"offsets": [0, 0, offset + closeness / 2]})


def _threshold(logits: ArrayLike, truth: Sequence[bool]) -> float:
    if min(sum(truth), len(truth) - sum(truth)) < _FEWEST:
        return 0
    return _best([f1_score(truth, np.array(logits) >= step, average="macro") for step in _STEPS])


def _best(merits: Sequence[float]) -> float:
    """The middle of the best stretch, since a single step's merit is noisy."""
    return float(_STEPS[np.convolve(merits, [1, 2, 3, 2, 1], "same").argmax()])
