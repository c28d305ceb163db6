"""The library's record: one SQLite file, which any number of processes may use at once."""

import hashlib
import json
import re
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from plumbline import storage
from plumbline.library.copies import prints_of
from plumbline.library.records import Entries, Entry, NewArticle, Saved, Search, site_of
from plumbline.text.typography import plain

UNKNOWN_OUTLET = "unknown"
# One script for each version of the format.
_SCHEMA = [
    """
    CREATE TABLE articles (
        id INTEGER PRIMARY KEY AUTOINCREMENT, key BLOB NOT NULL UNIQUE,
        title TEXT, outlet TEXT NOT NULL, url TEXT, date TEXT, topic TEXT, prints BLOB NOT NULL, text TEXT NOT NULL
    );
    CREATE INDEX by_url ON articles (url);
    -- What models made of an article. All of it can be made again.
    CREATE TABLE derived (
        article INTEGER NOT NULL REFERENCES articles ON DELETE CASCADE, kind TEXT NOT NULL, data BLOB NOT NULL
    );
    CREATE UNIQUE INDEX by_article ON derived (article, kind);
    CREATE VIRTUAL TABLE words USING fts5 (title, topic, text, content=articles, content_rowid=id, tokenize=porter);
    CREATE TRIGGER indexed AFTER INSERT ON articles BEGIN
        INSERT INTO words (rowid, title, topic, text) VALUES (new.id, new.title, new.topic, new.text);
    END;
    CREATE TRIGGER forgotten AFTER DELETE ON articles BEGIN
        INSERT INTO words (words, rowid, title, topic, text) VALUES ('delete', old.id, old.title, old.topic, old.text);
    END;
    """
]
_ENTRY = "id, articles.title, outlet, url, date"
_LISTED = "(SELECT value FROM json_each(?))"
_PAGE = 500  # articles


class Store:
    def __init__(self, home: Path) -> None:
        self.path = home / "library.sqlite"

    def add(self, articles: Sequence[NewArticle]) -> int:
        """In one transaction. Returns how many were new."""
        rows = [
            (_key(a), a.title, _outlet(a), a.url, a.date and a.date.isoformat(), a.topic, prints_of(a.text), a.text)
            for a in articles
        ]
        with self._open() as database:
            # An ignored insert would still use up an id.
            new = "SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8 WHERE NOT EXISTS (SELECT 1 FROM articles WHERE key = ?1)"
            columns = "key, title, outlet, url, date, topic, prints, text"
            return max(0, database.executemany(f"INSERT INTO articles ({columns}) {new}", rows).rowcount)

    def remove(self, ids: Sequence[int]) -> None:
        with self._open() as database:
            database.execute(f"DELETE FROM articles WHERE id IN {_LISTED}", [json.dumps(list(ids))])

    def known_urls(self, urls: Sequence[str]) -> set[str]:
        return {row[0] for row in self._all(f"SELECT url FROM articles WHERE url IN {_LISTED}", json.dumps(list(urls)))}

    def edition(self) -> tuple[int, int]:
        """The number of articles and the last id. One of them changes with every change."""
        ((count, last),) = self._all("SELECT count(*), ifnull(max(id), 0) FROM articles")
        return count, last

    def ids(self) -> list[int]:
        return [row[0] for row in self._all("SELECT id FROM articles ORDER BY id")]

    def keys(self) -> dict[str, int]:
        """Each article's id, by a name that no other library's article has."""
        return {f"{row[0]} {row[1].hex()}": row[0] for row in self._all("SELECT id, key FROM articles")}

    def search(self, search: Search) -> Entries:
        source, order, given = "articles", "id DESC", []
        if search.query:
            source, order = "words JOIN articles ON id = words.rowid WHERE words MATCH ?", "rank"
            given = [" ".join(map(_phrase, search.query.split()))]
        ((total,),) = self._all(f"SELECT count(*) FROM {source}", *given)
        page = f"SELECT {_ENTRY} FROM {source} ORDER BY {order} LIMIT ? OFFSET ?"
        return Entries(total=total, articles=[Entry(**r) for r in self._all(page, *given, search.limit, search.offset)])

    def with_phrase(self, phrase: str) -> set[int]:
        return {row[0] for row in self._all("SELECT rowid FROM words WHERE words MATCH ?", _phrase(phrase))}

    def articles(self, ids: Sequence[int]) -> Iterator[Saved]:
        """Those that exist, a page at a time, so that no reader holds up a writer."""
        query = f"SELECT {_ENTRY}, topic, text FROM articles WHERE id IN {_LISTED} ORDER BY id"
        for start in range(0, len(ids), _PAGE):
            yield from (Saved(**row) for row in self._all(query, json.dumps(list(ids[start : start + _PAGE]))))

    def prints(self) -> list[sqlite3.Row]:
        return self._all("SELECT id, title, outlet, url, prints FROM articles ORDER BY id")

    def derived(self, kind: str, ids: Sequence[int]) -> dict[int, bytes]:
        query = f"SELECT article, data FROM derived WHERE kind = ? AND article IN {_LISTED}"
        return {row[0]: row[1] for row in self._all(query, kind, json.dumps(list(ids)))}

    def lacking(self, kind: str) -> list[int]:
        query = "SELECT id FROM articles WHERE NOT EXISTS (SELECT 1 FROM derived WHERE article = id AND kind = ?)"
        return [row[0] for row in self._all(query, kind)]

    def keep(self, kind: str, data: Mapping[int, bytes]) -> None:
        """An article may have been removed meanwhile."""
        rows: Iterable[tuple[object, ...]] = ((kind, value, article) for article, value in data.items())
        with self._open() as database:
            database.executemany("INSERT OR REPLACE INTO derived SELECT id, ?, ? FROM articles WHERE id = ?", rows)

    def _all(self, query: str, *given: object) -> list[sqlite3.Row]:
        with self._open() as database:
            return database.execute(query, given).fetchall()

    def _open(self) -> AbstractContextManager[sqlite3.Connection]:
        return storage.database(self.path, _SCHEMA)


def same_text(one: str, other: str) -> bool:
    return _letters(one) == _letters(other)


def _outlet(article: NewArticle) -> str:
    return article.outlet or site_of(article.url) or UNKNOWN_OUTLET


def _letters(text: str) -> str:
    """Whatever its typography, and without the apostrophe that an exported sheet may put before it."""
    return " ".join(plain(text).text.split()).lstrip("'")


def _key(article: NewArticle) -> bytes:
    """The same text from another outlet is a copy, and is kept: copies show who provides for whom."""
    return hashlib.sha256(f"{_letters(_outlet(article)).lower()}\n{_letters(article.text)}".encode()).digest()[:16]


def _phrase(words: str) -> str:
    """Quoted, so that nothing in it is FTS5's syntax."""
    return '"' + re.sub(r'["\x00]', " ", words) + '"'
