"""Choosing the next token from a model's logits."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from plumbline.models.llm.prompt import Sampling


def softmax(logits: ArrayLike) -> NDArray[np.float64]:
    values = np.asarray(logits, float)
    chances: NDArray[np.float64] = np.exp(values - np.logaddexp.reduce(values))
    return chances


def sample(logits: NDArray[np.float32], sampling: Sampling | None, position: int) -> int:
    """Temperature, then top-k, then top-p, as transformers does. A draw depends on the seed and position alone."""
    if not sampling:
        return int(logits.argmax())
    best = np.argpartition(logits, -sampling.top_k)[-sampling.top_k :]
    best = best[np.argsort(-logits[best])]
    chances = softmax(logits[best] / sampling.temperature)
    kept = chances[: np.searchsorted(chances.cumsum(), sampling.top_p) + 1]
    return int(best[np.random.default_rng([sampling.seed, position]).choice(len(kept), p=kept / kept.sum())])
