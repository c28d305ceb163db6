"""Lower and upper topics of sentence vectors.

Top2Vec reduces the vectors, clusters them, gives every sentence to its nearest topic, and merges the smallest topic
into its nearest until few are left. So does this, with PCA and a tree of k-means in place of UMAP and HDBSCAN, whose
time grows faster than the number of sentences.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.manifold import smacof

from plumbline.models.embeddings import unit
from plumbline.text.words import content_words, stem

# The paper's lower topics have 86 sentences on average, and it makes 100 upper ones.
LOWER_SIZE, MOST_UPPER = 60, 100
_LOWER_IN_AN_UPPER = 8
_REDUCED = 64  # dimensions
_BRANCHES = 24
# Vectors that a fit looks at.
_SAMPLE = 20_000

Indexes = NDArray[np.intp]


@dataclass(frozen=True)
class Topics:
    # The sentences of each lower topic, nearest to its centre first.
    lower: list[Indexes]
    # The lower topics of each upper one. The largest comes first.
    upper: list[list[int]]


def find_topics(vectors: NDArray[Any], lower_size: int = LOWER_SIZE, upper: int | None = None) -> Topics:
    sample = vectors[:: -(-len(vectors) // _SAMPLE)].astype(np.float32)
    pca = PCA(min(_REDUCED, *sample.shape), svd_solver="covariance_eigh").fit(sample) if len(sample) > 1 else None
    parts = (vectors[start : start + _SAMPLE].astype(np.float32) for start in range(0, len(vectors), _SAMPLE))
    reduced = np.concatenate([unit(pca.transform(part)) for part in parts]) if pca else sample
    lower = [by_closeness(vectors, members) for members in _clusters(reduced, np.arange(len(vectors)), lower_size)]
    sums = np.array([reduced[members].sum(axis=0) for members in lower])
    wanted = upper or min(MOST_UPPER, -(-len(lower) // _LOWER_IN_AN_UPPER))
    return Topics(lower, _merged(sums, np.array([len(members) for members in lower], float), wanted))


def by_closeness(vectors: NDArray[Any], members: Indexes) -> Indexes:
    """By cosine to their own centre."""
    centre = vectors[members].sum(axis=0, dtype=np.float32)
    return members[np.argsort(-(vectors[members].astype(np.float32) @ centre), kind="stable")]


def _clusters(reduced: NDArray[np.float32], members: Indexes, size: int) -> Iterator[Indexes]:
    points = reduced[members]
    sample = points[:: -(-len(points) // (200 * _BRANCHES))]
    count = min(_BRANCHES, round(len(members) / size), len(np.unique(sample[:, 0])))
    if count < 2:
        yield members
        return
    labels = KMeans(count, n_init=1, max_iter=30, random_state=0).fit(sample).predict(points)
    for label in np.unique(labels):
        inside = members[labels == label]
        yield from _clusters(reduced, inside, size) if 2 * size < len(inside) < len(members) else [inside]


def _merged(sums: NDArray[np.float32], sizes: NDArray[np.float64], wanted: int) -> list[list[int]]:
    groups, centres = {topic: [topic] for topic in range(len(sums))}, unit(sums)
    while len(groups) > wanted:
        smallest = int(sizes.argmin())
        size, sizes[smallest] = sizes[smallest], np.inf
        nearest = int(np.where(np.isinf(sizes), -np.inf, centres @ centres[smallest]).argmax())
        groups[nearest] += groups.pop(smallest)
        sums[nearest] += sums[smallest]
        sizes[nearest] += size
        centres[nearest] = unit(sums[nearest])
    return [groups[topic] for topic in sorted(groups, key=lambda topic: -sizes[topic])]


class Keywords:
    """The words that set some sentences apart from all: those with most to add to the divergence between the two."""

    def __init__(self, sentences: Sequence[str]) -> None:
        counter = CountVectorizer(analyzer=content_words, binary=True, dtype=np.float32)
        # An empty vocabulary would be an error.
        self._counts = sparse.csr_array(counter.fit_transform([*sentences, "none-such"]))[:-1]
        self._words, self._shares = counter.get_feature_names_out(), self._counts.sum(axis=0) / len(sentences)

    def of(self, members: Indexes, count: int = 10) -> list[str]:
        words, holding = np.unique(self._counts[members].indices, return_counts=True)
        shares = holding / len(members)
        best = words[np.argsort(-shares * np.log(shares / self._shares[words]) - 1e-9 * shares, kind="stable")]
        by_stem: dict[str, str] = {}
        for word in self._words[best[: 2 * count]]:
            by_stem.setdefault(stem(word), word)
        return list(by_stem.values())[:count]


def places(centres: NDArray[np.float32]) -> NDArray[np.float64]:
    """Points in the unit square whose distances are like those between the centres."""
    if len(centres) < 3:
        return np.linspace([0.5, 0.5], [0.8, 0.5], len(centres))
    distances = np.sqrt(np.maximum(0, 2 - 2 * (unit(centres) @ unit(centres).T).astype(float)))
    points: NDArray[np.float64] = smacof((distances + distances.T) / 2, n_init=2, random_state=0)[0]
    scaled: NDArray[np.float64] = (points - points.min(axis=0)) / (np.ptp(points, axis=0) + 1e-9)
    return scaled
