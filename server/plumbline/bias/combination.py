"""The combined verdict: logit(text) + weight × (logit(descriptor) − centre), with a weight for each kind of text."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from plumbline import storage
from plumbline.bias.alignment import Alignment
from plumbline.bias.descriptor import BRANCHES
from plumbline.bias.features import probability
from plumbline.bias.passage import Passage
from plumbline.bias.results import Fit, Kind, Weight
from plumbline.measures import confusion, macro_f1
from plumbline.models.choice import SHIPPED
from plumbline.models.encoder import Encoder
from plumbline.models.llm.prompting import fixed_turns
from plumbline.models.suite import Models

FITS = "combinations.json"
# Rows of each label. With fewer, a kind of text gets no weight.
FEWEST = 5
_WEIGHTS, _OFFSETS = np.linspace(0, 2, 41), np.linspace(-3, 3, 61)
# The gain in log-likelihood that chance gives one time in twenty, on one side (half of χ² = 2.71).
_TELLING = 1.35


class Fits(storage.Stored, frozen=True):
    by_signature: dict[str, Fit] = {}


def kind_of(passage: Passage) -> Kind:
    """The encoder scores each kind in its own way."""
    return "sentence in context" if passage.unit == "sentence" and (passage.before or passage.after) else passage.unit


def signature(models: Models) -> str:
    """A digest of all that a fit depends on."""
    prompts = [fixed_turns(unit, __package__) for unit in ("sentence", "article", "reduce")]
    branches = [branch.model_dump(exclude_defaults=True) for branch in BRANCHES]
    encoders = [models.load(role, Encoder).digest for role in ("text", "descriptor")]
    parts = models.llm.identity, prompts, branches, Alignment.serving(models), encoders
    return hashlib.sha256(repr(parts).encode(errors="replace")).hexdigest()[:16]


def find_fit(models: Models) -> Fit | None:
    return (_fits(SHIPPED / "descriptor") | _fits(models.settings.home)).get(signature(models))


def save_fit(models: Models, fit: Fit) -> None:
    """The kinds of text that `fit` lacks keep their weights."""
    known = find_fit(models)
    whole = fit.model_copy(update={"weights": (known.weights if known else {}) | fit.weights})
    home = models.settings.home
    storage.save(home / FITS, Fits(by_signature=_fits(home) | {signature(models): whole}))


def combine(text: float, descriptor: float, weight: Weight) -> float:
    return probability(float(_logit(text) + weight.weight * (_logit(descriptor) - weight.centre)))


def fit_weight(text: Sequence[float], descriptor: Sequence[float], truth: Sequence[bool]) -> Weight:
    """The likeliest weight, if it beats 0 by more than chance and costs no macro-F1; otherwise 0."""
    own, other, signs = _logit(text), _logit(descriptor), np.where(truth, 1, -1)
    centre = float(other.mean())
    # An offset takes up these rows' share of biased texts. It is then dropped, and the text's threshold stands.
    logits = own + _WEIGHTS[:, None, None] * (other - centre) + _OFFSETS[:, None]
    losses = np.logaddexp(0, -signs * logits).sum(axis=2).min(axis=1)

    def measured(logits: NDArray[np.float64]) -> float:
        return round(macro_f1(confusion(truth, (logits >= 0).tolist())[None]), 3)

    best = round(float(_WEIGHTS[losses.argmin()]), 2)
    if losses[0] - losses.min() < _TELLING or measured(own + best * (other - centre)) < measured(own):
        best = 0
    return Weight(
        weight=best,
        centre=round(centre, 3),
        rows=len(truth),
        text_f1=measured(own),
        descriptor_f1=measured(other),
        combined_f1=measured(own + best * (other - centre)),
    )


def _logit(scores: ArrayLike) -> NDArray[np.float64]:
    within = np.clip(np.asarray(scores, float), 1e-4, 1 - 1e-4)
    logits: NDArray[np.float64] = np.log(within / (1 - within))
    return logits


def _fits(folder: Path) -> dict[str, Fit]:
    return (storage.load(folder / FITS, Fits) or Fits()).by_signature
