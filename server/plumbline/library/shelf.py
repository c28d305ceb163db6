"""Adding to the library, taking from it, and writing it out. Any process may, also beside a running server."""

import csv
import json
import re
import time
from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from pathlib import Path
from typing import IO

from plumbline import storage
from plumbline.errors import PlumblineError
from plumbline.library.records import Added, Articles, NewArticle, Saved
from plumbline.library.store import Store
from plumbline.records import Progress

# What is found is stored when there is so much of it, or after so long.
_PORTION, _PATIENCE = 500, 0.5  # articles, seconds
_FORMULA = re.compile(r"^(?=\s*[=+\-@]|[\t\r])")


def add_sources(store: Store, sources: Iterable[str], keyword: str | None) -> Generator[Progress, None, Added]:
    from plumbline.library.fetching import Fetcher
    from plumbline.library.sources import Problem, Sources

    seen = added = 0
    problems: list[str] = []
    waiting: list[NewArticle] = []
    stored = time.monotonic()
    with closing(Fetcher()) as fetcher:
        reader = Sources(fetcher, store.known_urls, keyword)
        try:
            for found in (found for source in sources for found in reader.read(source)):
                if isinstance(found, Problem):
                    problems.append(found.message)
                else:
                    seen += 1
                    waiting += [found] if isinstance(found, NewArticle) else []
                if len(waiting) == _PORTION or time.monotonic() - stored > _PATIENCE:
                    added, waiting, stored = added + store.add(waiting), [], time.monotonic()
                    yield Progress(step=f"Adding articles ({seen:,})", done=seen)
        finally:
            added += store.add(waiting)
    return Added(added=added, known=seen - added, problems=problems)


def add_articles(store: Store, articles: Sequence[NewArticle]) -> Added:
    added = store.add(articles)
    return Added(added=added, known=len(articles) - added)


def get_articles(store: Store, ids: Sequence[int]) -> Articles:
    articles = list(store.articles(ids))
    if missing := set(ids) - {article.id for article in articles}:
        raise PlumblineError(f"The library has no article {min(missing)}.")
    return Articles(articles=articles)


def remove_articles(store: Store, ids: Sequence[int]) -> Articles:
    """All or none. Returns them, so that they can be added again."""
    removed = get_articles(store, ids)
    store.remove(ids)
    return removed


def export(store: Store, path: Path) -> None:
    if path.suffix.lower() not in (".jsonl", ".csv"):
        raise PlumblineError("Name a file that ends in .jsonl or .csv.")
    sheet = path.suffix.lower() == ".csv"
    # Excel takes a CSV file for UTF-8 only if it has a byte-order mark.
    with storage.replacing(path, encoding="utf-8-sig" if sheet else "utf-8") as file:
        (_write_sheet if sheet else write_lines)(store, file)


def write_lines(store: Store, file: IO[str]) -> None:
    for article in store.articles(store.ids()):
        file.write(json.dumps({"format": 1, **article.model_dump(mode="json")}) + "\n")


def _write_sheet(store: Store, file: IO[str]) -> None:
    sheet = csv.writer(file, quoting=csv.QUOTE_ALL)
    sheet.writerow(Saved.model_fields)
    for article in store.articles(store.ids()):
        # An apostrophe keeps a spreadsheet from running a cell as a formula.
        sheet.writerow(_FORMULA.sub("'", str(cell or "")) for _, cell in article)
