"""What the text encoder says of each token. A sentence's logit is the mean of its tokens' logits."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from plumbline.text.spans import Span


class Head(IntEnum):
    """The column of each output. Stored models depend on this order: add to the end only."""

    WORDING = 0  # the sentence is worded with bias, as BABE defines it
    SLANT = 1  # it biases its article in any way, as BASIL defines it
    INFORMATIONAL = 2  # it does so by the choice of facts or quotes
    LOADED = 3  # this token is part of a loaded word
    CHECKABLE = 4  # the sentence makes a claim that can be fact-checked
    NEGATIVE = 5  # sentiment towards a target: a softmax over the mean of the target's tokens
    INDIFFERENT = 6
    POSITIVE = 7


SENTIMENT = slice(Head.NEGATIVE, Head.POSITIVE + 1)


def coverage(spans: Sequence[Span], tokens: Sequence[tuple[int, int]]) -> NDArray[np.float32]:
    """One row a span, one column a token: 1 where they overlap. Tokens are given by their offsets."""
    rows, columns = np.reshape(spans, (-1, 1, 2)), np.reshape(tokens, (1, -1, 2))
    overlaps: NDArray[np.bool] = np.minimum(rows[..., 1], columns[..., 1]) > np.maximum(rows[..., 0], columns[..., 0])
    return overlaps.astype(np.float32)


def span_means(spans: Sequence[Span], tokens: Sequence[tuple[int, int]], values: NDArray[np.float32]) -> list[float]:
    """The mean of the tokens' values in each span; far below any logit where a span has no token."""
    cover = coverage(spans, tokens)
    counts = cover.sum(axis=1)
    means: list[float] = np.where(counts > 0, cover @ values / np.maximum(counts, 1), -30.0).tolist()
    return means
