"""Expansion (the thesis, section 3.2): a neighbour joins a sentence when the two are about the same thing."""

from collections.abc import Callable

from plumbline.bias.passage import Passage
from plumbline.models.embeddings import Embedder
from plumbline.text.sentences import Sentence


def expand(passage: Passage, embedder: Callable[[], Embedder], tau: float) -> list[Sentence]:
    """The sentence with each neighbour whose cosine similarity to it exceeds `tau`, in reading order."""
    (target,), around = passage.sentences, passage.with_neighbours
    if len(around) == 1:
        return around
    vectors = embedder().embed([sentence.text for sentence in around])
    similarities = vectors @ vectors[around.index(target)]
    return [s for s, similarity in zip(around, similarities, strict=True) if s is target or similarity > tau]
