"""Syndicated copies, and the one article that stands for each group (Fujiwara and Yoshioka, section 3.2.2)."""

import math
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

_PRINT = np.dtype([("hash", "<u8"), ("length", "<u4")])
_UNPRINTABLE = re.compile(r"[^ -~]|['\"]")
# A sentence that more articles hold is a site's boilerplate, or its copies are joined through others anyway.
_MOST_HOLDERS = 50


@dataclass(frozen=True)
class Sameness:
    """When two articles are the same. The defaults are the paper's equations 4 and 6."""

    # Of the long sentences of the article that has fewer.
    share: float = 1
    fewest_shared: int = 1
    fewest_title_words: int = 1


PAPERS = Sameness()
# A site may add a long line of its own, and "Letters to the editor" or one shared notice makes no copy.
CAREFUL = Sameness(share=0.7, fewest_shared=3, fewest_title_words=5)


def prints_of(text: str) -> bytes:
    """Equation 1: the printable characters of each piece between full stops, as a hash and a length."""
    pieces = {piece.strip().encode() for piece in _UNPRINTABLE.sub("", " ".join(text.split())).split(".")} - {b""}
    return np.array(sorted((zlib.crc32(p) << 32 | zlib.adler32(p), len(p)) for p in pieces), _PRINT).tobytes()


def group_copies(titles: Sequence[str | None], prints: Sequence[bytes], sameness: Sameness) -> NDArray[np.int32]:
    """A number for each article, which its copies share: the connected components of equation 5."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    first: dict[bytes, int] = {}
    # A short text may have too few long sentences to tell by.
    edges = [(first.setdefault(data, article), article) for article, data in enumerate(prints) if data]
    edges += [*_same_title(titles, sameness), *_same_sentences(prints, sameness)]
    ends = np.array(edges, int).reshape(-1, 2).T
    graph = coo_array((np.ones(len(edges), bool), tuple(ends)), shape=(len(titles), len(titles)))
    groups: NDArray[np.int32] = connected_components(graph, directed=False)[1]
    return groups


def representatives(groups: Sequence[int], sites: Sequence[str]) -> tuple[list[int], list[str]]:
    """Algorithm 2's article of each group, and algorithm 1's providers. Where they draw lots, the first wins."""
    members: dict[int, list[int]] = defaultdict(list)
    for article, group in enumerate(groups):
        members[group].append(article)
    reach = Counter(site for group in members.values() for site in {sites[article] for article in group})
    copied = (group for group in members.values() if len(group) > 1)
    leads = Counter(max((sites[article] for article in group), key=reach.__getitem__) for group in copied)
    place = {site: rank for rank, (site, _) in enumerate(leads.most_common())}
    chosen = [min(group, key=lambda article: place.get(sites[article], len(place))) for group in members.values()]
    return sorted(chosen), list(place)


def _same_title(titles: Sequence[str | None], sameness: Sameness) -> Iterator[tuple[int, int]]:
    first: dict[str, int] = {}
    for article, title in enumerate(titles):
        if len(words := re.findall(r"\w+", (title or "").lower())) >= sameness.fewest_title_words:
            yield first.setdefault(" ".join(words), article), article


def _same_sentences(prints: Sequence[bytes], sameness: Sameness) -> Iterator[tuple[int, int]]:
    """An article that shares enough of another's sentences holds one of its rarest, so only those are looked up."""
    pieces = np.frombuffer(b"".join(prints), _PRINT)
    if not len(pieces):
        return
    owners = np.repeat(np.arange(len(prints)), [len(data) // _PRINT.itemsize for data in prints])
    # Equations 2 and 3.
    long = pieces["length"] >= int(pieces["length"].mean())
    _, sentences, counts = np.unique(pieces["hash"][long], return_inverse=True, return_counts=True)
    owners, sizes = owners[long], np.bincount(owners[long], minlength=len(prints))
    shared = counts[sentences] > 1
    sentences, owners = sentences[shared], owners[shared]
    holders = owners[np.argsort(sentences, kind="stable")]
    first_holder = np.concatenate([[0], np.cumsum(np.where(counts > 1, counts, 0))])
    first_own = np.searchsorted(owners, np.arange(len(prints) + 1))

    def own(article: int) -> list[int]:
        found: list[int] = sentences[first_own[article] : first_own[article + 1]].tolist()
        return found

    for article in np.unique(owners).tolist():
        held, needed = set(own(article)), max(math.ceil(sameness.share * sizes[article]), sameness.fewest_shared)
        rarest = sorted(held, key=counts.__getitem__)[: max(0, len(held) - needed + 1)]
        others = {o for s in rarest for o in holders[first_holder[s] : first_holder[s + 1]][:_MOST_HOLDERS].tolist()}
        yield from ((article, other) for other in others - {article} if len(held.intersection(own(other))) >= needed)
