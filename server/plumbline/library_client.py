"""The library's part of the Python API."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from plumbline import protocol
from plumbline.errors import parse
from plumbline.library import shelf
from plumbline.library.records import (
    Added,
    Additions,
    Clash,
    Comparison,
    Controversies,
    Entries,
    Ids,
    Inquiry,
    Page,
    Related,
    Saved,
    Search,
    Variant,
)
from plumbline.library.store import Store
from plumbline.records import Asked, Progress, Reporter, last_event, outcome
from plumbline.remote import Remote
from plumbline.settings import Settings

if TYPE_CHECKING:
    from plumbline.core import Core


class Library:
    """Files and addresses are read by the caller's process: the server opens none that a request names."""

    def __init__(self, settings: Settings, worker: "Remote | Core") -> None:
        self._worker, self._store = worker, Store(settings.home)

    def add(self, *sources: str | PathLike[str], keyword: str | None = None, report: Reporter | None = None) -> Added:
        """Pages, texts, tables, feeds and GKG files, by path or address. `keyword` chooses a GKG file's rows."""
        return outcome(shelf.add_sources(self._store, map(str, sources), keyword), report=report)

    def add_articles(self, articles: Iterable[Mapping[str, object]]) -> Added:
        """Up to 1,000, each with `text` and any of `title`, `url`, `outlet`, `date` and `topic`."""
        return self._worker.call(protocol.LIBRARY_ADD, parse(Additions, {"articles": list(articles)}))

    def index(self, report: Reporter | None = None) -> None:
        """Does now what the next `related` would have to do for new articles."""
        last_event(Progress, self._worker.stream(protocol.LIBRARY_INDEX, Asked()), report)

    def search(self, query: str = "", limit: int = 50, offset: int = 0) -> Entries:
        return self._worker.call(
            protocol.LIBRARY_LIST, parse(Search, {"query": query, "limit": limit, "offset": offset})
        )

    def get(self, *ids: int) -> list[Saved]:
        return self._worker.call(protocol.LIBRARY_GET, parse(Ids, {"ids": ids})).articles

    def remove(self, *ids: int) -> list[Saved]:
        return self._worker.call(protocol.LIBRARY_REMOVE, parse(Ids, {"ids": ids})).articles

    def export(self, path: str | PathLike[str]) -> None:
        """As JSON Lines or CSV, by the name's ending."""
        shelf.export(self._store, Path(path))

    def related(self, text: str, title: str | None = None, url: str | None = None) -> Related:
        """Other outlets' articles on the same story, with their verdicts."""
        page = parse(Page, {"text": text, "title": title, "url": url})
        return last_event(Related, self._worker.stream(protocol.RELATED, page))

    def clashes(self, text: str, article: int) -> list[Clash]:
        """The sentences of the library's article that oppose the text."""
        return self._worker.call(protocol.CLASHES, parse(Comparison, {"text": text, "id": article})).clashes

    def controversies(
        self, keyword: str, variant: Variant = "opinion", threshold: float = 0.8, report: Reporter | None = None
    ) -> Controversies:
        inquiry = parse(Inquiry, {"keyword": keyword, "variant": variant, "threshold": threshold})
        return last_event(Controversies, self._worker.stream(protocol.CONTROVERSIES, inquiry), report)
