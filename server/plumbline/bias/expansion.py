"""Expansion (the thesis, section 3.2): a neighbour joins a sentence when the two are about the same thing."""

import re
from collections.abc import Callable, Sequence

from plumbline.bias.passage import Passage
from plumbline.models.embeddings import Embedder
from plumbline.text.grounding import names
from plumbline.text.sentences import Sentence

# Capitalised, but no sign that two sentences are about the same thing.
_NO_NAME = re.compile(r"Mrs?|Ms|Dr|Sen|Rep|Gov|President|Senator|The|But|And|We|It|He|She|They|This|That|\w+day")


def expand(passage: Passage, embedder: Callable[[], Embedder], tau: float, by_names: bool = False) -> list[Sentence]:
    """The sentence with each neighbour whose cosine similarity to it exceeds `tau`, in reading order."""
    (target,), around = passage.sentences, passage.with_neighbours
    if len(around) == 1:
        return around
    neighbours = [sentence for sentence in around if sentence is not target]
    cosines = dict(zip(neighbours, similarities(target.text, [s.text for s in neighbours], embedder()), strict=True))
    return [s for s in around if s is target or cosines[s] > tau or (by_names and _share_a_name(s.text, target.text))]


def similarities(sentence: str, neighbours: Sequence[str], embedder: Embedder) -> list[float]:
    own, *others = embedder.embed([sentence, *neighbours])
    return [float(own @ other) for other in others]


def _share_a_name(one: str, other: str) -> bool:
    """A first word counts as a name where the other sentence shows that it is one."""
    shared = set(re.findall(r"\w+", one)) & set(re.findall(r"\w+", other))
    return any(not _NO_NAME.fullmatch(name) for name in (names(one) | names(other)) & shared)
