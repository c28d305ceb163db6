"""The articles that a file, a folder or an address stands for."""

import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from plumbline.errors import PlumblineError, parse
from plumbline.library.fetching import Fetcher
from plumbline.library.links import Link, feed_links, gkg_links, is_feed, is_gkg
from plumbline.library.records import NewArticle, site_of
from plumbline.text import files, tables
from plumbline.text.files import Document

_AT_ONCE = 8  # hosts
_LINKS_AT_ONCE = 200
_ARTICLE_SUFFIXES = (".html", ".htm", ".xhtml", ".txt", ".md", ".xml", ".rss", ".atom", *tables.TABLE_SUFFIXES)


class Problem(NamedTuple):
    message: str


class Known(NamedTuple):
    """A link that an earlier import fetched."""

    url: str


Found = NewArticle | Problem | Known


class Sources:
    def __init__(self, fetcher: Fetcher, known: Callable[[Sequence[str]], set[str]], keyword: str | None) -> None:
        self._fetcher, self._known, self._keyword = fetcher, known, keyword

    def read(self, source: str) -> Iterator[Found]:
        try:
            yield from self._address(source) if re.match(r"https?://", source, re.I) else self._file(Path(source))
        except PlumblineError as error:
            yield Problem(f"{source}: {error}")
        except OSError as error:
            yield Problem(f"{source}: {error.strerror}.")

    def _file(self, path: Path) -> Iterator[Found]:
        if path.is_dir():
            for inside in sorted(path.iterdir()):
                if inside.name.lower().endswith((*_ARTICLE_SUFFIXES, ".gkg.csv.zip")) and inside.is_file():
                    yield from self.read(str(inside))
            return
        with path.open("rb") as file:
            start = file.peek(4000)
            if is_gkg(path.name, start):
                yield from self._linked(gkg_links(file, self._keyword), None)
            elif path.name.lower().endswith(tables.TABLE_SUFFIXES):
                yield from (_from_row(path, row) for row in tables.read_table(path))
            elif is_feed(start):
                yield from self._linked(feed_links(files.within_limit(file.read(files.LARGEST_FILE + 1))), None)
            else:
                yield _from_document(files.read_file(path), Link(""))

    def _address(self, url: str) -> Iterator[Found]:
        if self._known([url]):
            yield Known(url)
            return
        fetched = self._fetcher.fetch(url, named=url)
        if is_gkg(url, fetched.data):
            yield from self._linked(gkg_links(io.BytesIO(fetched.data), self._keyword), url)
        elif is_feed(fetched.data):
            yield from self._linked(feed_links(fetched.data, fetched.url), url)
        else:
            yield _from_document(files.read_bytes(fetched.data, fetched.html), Link(url, outlet=site_of(fetched.url)))

    def _linked(self, links: Iterable[Link], named: str | None) -> Iterator[Found]:
        by_url = {link.url: link for link in links}
        known = self._known(list(by_url))
        yield from map(Known, known)
        by_site: dict[str, list[Link]] = {}
        for link in by_url.values():
            if link.url not in known:
                by_site.setdefault(site_of(link.url), []).append(link)
        # Taking the sites in turn keeps the threads from all waiting for one.
        wanted = [link for turn in zip_longest(*by_site.values()) for link in turn if link]
        pool = ThreadPoolExecutor(_AT_ONCE, "fetcher")
        try:
            for start in range(0, len(wanted), _LINKS_AT_ONCE):
                work = [pool.submit(self._page, link, named) for link in wanted[start : start + _LINKS_AT_ONCE]]
                yield from (done.result() for done in as_completed(work))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _page(self, link: Link, named: str | None) -> Found:
        try:
            fetched = self._fetcher.fetch(link.url, named)
            document = files.read_bytes(fetched.data, fetched.html)
            return _from_document(document, link._replace(outlet=link.outlet or site_of(fetched.url)))
        except PlumblineError as error:
            return Problem(f"{link.url}: {error}")


def _from_document(document: Document, link: Link) -> NewArticle:
    if "\0" in document.text:
        raise PlumblineError("It is not a text, a page, a feed or a table.")
    own = {"text": document.text, "title": document.title, "url": document.url, "date": document.date}
    return parse(NewArticle, own | {name: value for name, value in link._asdict().items() if value})


def _from_row(path: Path, row: tables.Row) -> Found:
    try:
        if row.problem:
            raise PlumblineError(row.problem)
        return parse(NewArticle, row.cells)
    except PlumblineError as error:
        return Problem(f"{path.name}, row {row.number}: {error}")
