"""How the library's time and memory grow, on generated corpora."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from plumbline.models.embeddings import DIMENSIONS, unit
from plumbline_export.bench.texts import Texts
from plumbline_export.bench.timing import Timing, rows

_ARTICLES, _VECTORS = 100_000, 500_000
_SENTENCES, _OUTLETS, _WORDS = 20, 300, 20_000
# One article in so many is another outlet's copy of the one before.
_COPY_EVERY = 4


def scale(_: Texts, folder: Path) -> list[str]:
    imports, clusterings = [], []
    for share in (10, 1):
        articles, vectors, home = _ARTICLES // share, _VECTORS // share, folder / f"scale-{share}"
        home.mkdir()
        with (home / "articles.jsonl").open("w") as file:
            file.writelines(json.dumps(article) + "\n" for article in _articles(articles))
        np.save(home / "vectors.npy", _vectors(vectors))
        imports.append(Timing(f"{articles:,} articles"))
        imports[-1].run(sys.executable, "-m", __name__, "import", home)
        clusterings.append(Timing(f"{vectors:,} vectors"))
        clusterings[-1].run(sys.executable, "-m", __name__, "cluster", home)
    return rows("Import and find copies", imports) + rows("Cluster stored vectors", clusterings)


def _articles(count: int) -> Iterator[dict[str, str]]:
    """Words of Zipf's frequencies, in sentences of 8 to 35."""
    chance = np.random.default_rng(0)
    words = np.array(
        ["".join(chance.choice(list("etaoinshrdlucmfw"), chance.integers(2, 10))) for _ in range(_WORDS)], object
    )
    text = title = ""
    for number in range(count):
        if number % _COPY_EVERY != 1:
            drawn = words[(_WORDS ** chance.random((_SENTENCES, 35))).astype(int) - 1].tolist()
            sentences = [
                " ".join(row[:length]) for row, length in zip(drawn, chance.integers(8, 36, _SENTENCES), strict=True)
            ]
            text, title = ". ".join(sentences) + ".", " ".join(drawn[0][-9:])
        yield {"text": text, "title": f"{title} {number}", "outlet": f"outlet {number % _OUTLETS}"}


def _vectors(count: int) -> np.ndarray:
    """Around a centre for every hundred, which lie in a space of fewer dimensions, as embeddings do."""
    chance = np.random.default_rng(0)
    centres = unit(chance.normal(size=(count // 100, 48)) @ chance.normal(size=(48, DIMENSIONS)))
    noise = chance.standard_normal((count, DIMENSIONS), np.float32) / DIMENSIONS**0.5
    return unit(centres[chance.integers(len(centres), size=count)] + noise).astype(np.float16)


def _import(home: Path) -> None:
    from plumbline import Plumbline
    from plumbline.library.controversies import original_articles
    from plumbline.library.store import Store

    with Plumbline(home=home) as plumbline:
        added = plumbline.library.add(home / "articles.jsonl").added
    originals, _ = original_articles(Store(home))
    if len(originals) != added - added // _COPY_EVERY:
        raise SystemExit(f"{len(originals)} of {added} articles were taken for originals.")


def _cluster(home: Path) -> None:
    from plumbline.library.topics import find_topics

    find_topics(np.load(home / "vectors.npy"))


if __name__ == "__main__":
    {"import": _import, "cluster": _cluster}[sys.argv[1]](Path(sys.argv[2]))
