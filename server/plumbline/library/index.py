"""Chroma's index of the articles' stories. It follows the SQLite record, from which it can always be rebuilt."""

import shutil
import threading
from collections.abc import Generator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plumbline.errors import StorageFailed
from plumbline.library.store import Store
from plumbline.models.suite import Models
from plumbline.models.vectors import cosine_collection, disk_store
from plumbline.records import Progress

_KIND = "story 1"
_LEAD = 600  # characters
_PORTION = 200  # articles


def story_vectors(models: Models, stories: list[tuple[str | None, str]]) -> NDArray[np.float32]:
    """Of titles and texts. The first paragraphs tell which story it is."""
    return models.quick_embedder.embed([f"{title or ''}. {text[:_LEAD]}" for title, text in stories])


def embed_stories(models: Models, store: Store) -> Generator[Progress, None, None]:
    """Any process may do this, and an interruption loses one portion at most."""
    lacking = store.lacking(_KIND)
    for start in range(0, len(lacking), _PORTION):
        yield Progress(step="Indexing the articles", done=start, total=len(lacking))
        articles = list(store.articles(lacking[start : start + _PORTION]))
        vectors = story_vectors(models, [(article.title, article.text) for article in articles]).astype("<f2")
        store.keep(_KIND, {article.id: vector.tobytes() for article, vector in zip(articles, vectors, strict=True)})


class Index:
    def __init__(self, models: Models, store: Store) -> None:
        self._models, self._store = models, store
        self._folder = models.settings.home / "library-index"
        self._guard = threading.Lock()
        self._chroma: Any = None
        self._stories: Any = None
        self._edition: object = None

    def nearest(self, vector: NDArray[np.float32], count: int) -> Generator[Progress, None, dict[int, float]]:
        """The cosine of each, by its id."""
        self._models.own_home()
        if (edition := self._store.edition()) != self._edition:
            yield from embed_stories(self._models, self._store)
        with self._guard:
            try:
                return self._nearest(vector, count, edition)
            except StorageFailed:
                raise
            except BaseException as error:
                # A damaged file makes Chroma panic, and a panic is no Exception.
                if isinstance(error, KeyboardInterrupt):
                    raise
                self.close()
                shutil.rmtree(self._folder, ignore_errors=True)
            try:
                return self._nearest(vector, count, edition)
            except Exception as error:
                raise StorageFailed(f"Cannot build the library's index in {self._folder}: {error}") from error

    def close(self) -> None:
        chroma, self._chroma, self._edition = self._chroma, None, None
        if chroma:
            chroma.close()

    def _nearest(self, vector: NDArray[np.float32], count: int, edition: object) -> dict[int, float]:
        if edition != self._edition:
            self._follow()
            self._edition = edition
        found = self._stories.query([vector], n_results=count, include=["distances"])
        return {
            int(key.partition(" ")[0]): 1 - d for key, d in zip(found["ids"][0], found["distances"][0], strict=True)
        }

    def _follow(self) -> None:
        if not self._chroma:
            self._folder.mkdir(mode=0o700, exist_ok=True)
            self._chroma = disk_store(self._folder)
            self._stories = cosine_collection(self._chroma, "stories-1")
        # With a digest in each key, an index that was made for another library's file cannot pass for this one's.
        wanted, held = self._store.keys(), set(self._stories.get(include=[])["ids"])
        gone, new = list(held - wanted.keys()), [key for key in wanted if key not in held]
        size = self._chroma.get_max_batch_size()
        for start in range(0, len(gone), size):
            self._stories.delete(gone[start : start + size])
        for start in range(0, len(new), size):
            stored = self._store.derived(_KIND, [wanted[key] for key in new[start : start + size]])
            if keys := [key for key in new[start : start + size] if wanted[key] in stored]:
                self._stories.add(keys, np.array([np.frombuffer(stored[wanted[key]], "<f2") for key in keys], "f4"))
