"""The links in an RSS or Atom feed, and in a file of GDELT's Global Knowledge Graph (GKG 2.1)."""

import datetime
import html
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, NamedTuple

from plumbline.errors import PlumblineError

_FEED = re.compile(rb"<(?:rss|feed|rdf:RDF)[\s>]")
_GKG_ROW = re.compile(rb"(?:\xef\xbb\xbf)?\d{14}-T?\d+\t\d{14}\t")
_GKG_COLUMNS, _DATE, _COLLECTION, _SITE, _URL, _EXTRAS = 27, 1, 2, 3, 4, 26
_LONGEST_ROW = 5_000_000  # bytes; real ones reach a few hundred thousand


class Link(NamedTuple):
    url: str
    title: str | None = None
    outlet: str | None = None
    date: datetime.date | None = None
    topic: str | None = None


def is_feed(start: bytes) -> bool:
    # Without its zero bytes, UTF-16 markup reads as ASCII.
    start = start[:4000].replace(b"\0", b"")
    return bool(_FEED.search(start)) and b"<html" not in start.partition(b"<![CDATA[")[0].lower()


def is_gkg(name: str, start: bytes) -> bool:
    return bool(".gkg." in name.lower() or _GKG_ROW.match(start) or (start[:2] == b"PK" and b".gkg." in start[:200]))


def feed_links(data: bytes, address: str = "") -> Iterator[Link]:
    import feedparser

    # Given bytes or a string, feedparser would take them for a file's name or an address.
    feed = feedparser.parse(io.BytesIO(data), response_headers={"content-location": address} if address else None)
    if not feed.entries and feed.bozo and not feed.get("version"):
        raise PlumblineError("It is not a readable RSS or Atom feed.")
    for entry in feed.entries:
        if entry.get("link"):
            day = entry.get("published_parsed") or dict.get(entry, "updated_parsed")
            yield Link(entry.link, entry.get("title"), date=datetime.date(*day[:3]) if day else None)


def gkg_links(file: IO[bytes], keyword: str | None) -> Iterator[Link]:
    """Of the rows that have the keyword in any field, as in the paper."""
    if not keyword:
        raise PlumblineError("A GKG file lists thousands of pages. Choose among them with --keyword.")
    try:
        if zipfile.is_zipfile(file):
            with zipfile.ZipFile(file) as archive:
                for name in archive.namelist():
                    yield from _gkg_rows(archive.open(name), keyword)
        else:
            file.seek(0)
            yield from _gkg_rows(file, keyword)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise PlumblineError(f"The archive is damaged ({error}).") from error


def _gkg_rows(file: IO[bytes], keyword: str) -> Iterator[Link]:
    whole = False
    while line := file.readline(_LONGEST_ROW):
        if len(line) == _LONGEST_ROW:
            raise PlumblineError(f"A row is over {_LONGEST_ROW // 1_000_000} MB, so it is not a GKG 2.1 file.")
        row = line.decode(errors="replace").rstrip("\r\n")
        cells = row.split("\t")
        whole |= len(cells) == _GKG_COLUMNS
        # Collection 1 is the web.
        if len(cells) == _GKG_COLUMNS and cells[_COLLECTION] == "1" and keyword.lower() in row.lower():
            title, day = re.search(r"<PAGE_TITLE>([^<]*)", cells[_EXTRAS]), None
            with suppress(ValueError):
                day = datetime.date.fromisoformat(cells[_DATE][:8])
            yield Link(cells[_URL], html.unescape(title[1]) if title else None, cells[_SITE], day, keyword)
    if not whole:
        raise PlumblineError(f"No row has the {_GKG_COLUMNS} columns of a GKG 2.1 file.")
