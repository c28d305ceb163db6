"""Re-ranking candidate headlines by their support in the article's sentences (Ebara et al., section 3.2)."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from plumbline.headlines.records import Ranker
from plumbline.models.embeddings import Embedder, Tokens, unit

# The paper weights by the rank in generation and gives no figure. Each later place counts this share of the last.
_DECAY = 0.98


def rank(
    candidates: Sequence[str], sentences: Sequence[str], ranker: Ranker, embedder: Embedder
) -> list[tuple[int, float, int]]:
    """Best first: a candidate's index, its score, and the index of the sentence that supports it best."""
    if not candidates:
        return []
    ours, theirs = embedder.tokens(candidates), embedder.tokens(sentences)
    if ranker.startswith("sbert"):
        support = unit([text.states.mean(axis=0) for text in ours]) @ unit([t.states.mean(axis=0) for t in theirs]).T
    else:
        support = _bert_scores(ours, theirs)
    overall = support.mean(axis=1) if ranker.endswith("mean") else support.max(axis=1)
    scores = (1 if ranker == "none" else overall) * _DECAY ** np.arange(len(candidates))
    return [(int(i), round(float(scores[i]), 3), int(support[i].argmax())) for i in np.argsort(-scores, kind="stable")]


def _bert_scores(candidates: Sequence[Tokens], sentences: Sequence[Tokens]) -> NDArray[np.float32]:
    """F1 of greedy matches between tokens, each weighted by its idf over the article's sentences."""
    holding = Counter(piece for sentence in sentences for piece in set(sentence.pieces))

    def prepared(text: Tokens) -> tuple[NDArray[np.float32], list[float]]:
        weights = [math.log((len(sentences) + 2) / (holding[piece] + 1)) if piece else 1e-6 for piece in text.pieces]
        return unit(text.states), weights

    scores, references = np.zeros((len(candidates), len(sentences)), np.float32), list(map(prepared, sentences))
    for row, (ours, our_weights) in enumerate(map(prepared, candidates)):
        for column, (theirs, their_weights) in enumerate(references):
            cosines = np.maximum(ours @ theirs.T, 1e-6)
            precision = np.average(cosines.max(axis=1), weights=our_weights)
            recall = np.average(cosines.max(axis=0), weights=their_weights)
            scores[row, column] = 2 * precision * recall / (precision + recall)
    return scores
